import type { EntityManager } from 'typeorm';
import { DECLARED_KINDS } from '../../api/kinds.js';
import type { ObjectName } from '../../api/metadata.js';
import { mappingsIn } from '../../api/reach.js';
import { formatAddress, parseAddress, parseEndpoint } from '../../lib/address.js';
import { problemIf, refuse } from '../../lib/errors.js';
import { isObject } from '../../lib/json.js';
import { describeNeed, type Caller } from '../../platform/auth/caller.js';
import { findTakenAddresses, grantEtcd } from '../access/etcd-claim.store.js';

/** The kinds that can say where an etcd is. */
const GRANTED_KINDS = DECLARED_KINDS.filter((kind) => kind !== 'EtcdRestore');

export function namesAnEtcd(spec: unknown): boolean {
  return mappingsIn(spec, '').some(
    ([{ endpoints, addressMap, pods, clusterURL }]) => endpoints ?? addressMap ?? pods ?? clusterURL,
  );
}

function addressesIn(spec: unknown): { path: string; label: string }[] {
  return mappingsIn(spec, 'spec').flatMap(([{ endpoints, addressMap, clusterURL }, at]) => {
    const mapped = isObject(addressMap) ? Object.values(addressMap) : [];
    // An endpoint in `addressMap` is not dialled itself.
    const dialled = Array.isArray(endpoints) && mapped.length === 0 ? endpoints : [];
    return Object.entries({ endpoints: dialled, addressMap: mapped, clusterURL: [clusterURL] }).flatMap(
      ([field, urls]) =>
        urls.flatMap((url) => {
          const address = typeof url === 'string' && (parseEndpoint(url) ?? parseAddress(url));
          return address ? { path: at + field, label: formatAddress(address) } : [];
        }),
    );
  });
}

/**
 * Call this after storing a manifest, in the same transaction. An admin of the whole hub may point a manifest at
 * another namespace's etcd. Anyone else is refused here if the address gives that away, and otherwise by `EtcdGate`.
 */
export async function grantOrRefuseEtcd(
  manager: EntityManager,
  caller: Caller,
  { kind, namespace, name }: ObjectName & { kind: string },
  spec: unknown,
): Promise<void> {
  const granted = GRANTED_KINDS.find((one) => one === kind);
  if (!granted || !namesAnEtcd(spec)) return;
  const grantee = { kind: granted, namespace, name, spec };
  if (caller.may('admin')) return grantEtcd(manager, grantee);
  const addresses = addressesIn(spec);
  const labels = addresses.map(({ label }) => label);
  const taken = await findTakenAddresses(manager, grantee, labels);
  const remedy = `Sharing it needs ${describeNeed('admin')}.`;
  const problems = addresses.flatMap(({ path, label }) =>
    problemIf(taken.includes(label), path, `Another namespace has the etcd at ${label}. ${remedy}`),
  );
  if (problems.length > 0) throw refuse('Forbidden', problems);
}
