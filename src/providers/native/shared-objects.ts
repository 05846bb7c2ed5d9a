import { DISRUPTION_BUDGET, SECRET, SERVICE } from '../../kube/objects.js';
import type { Desired } from '../../kube/owned-objects.js';
import { policyOf } from '../../resources/maintenance.js';
import { clusterSecrets } from '../common/certificates.js';
import { managedSpecOf, referenceTo } from '../common/managed-spec.js';
import { done, wait, type HookResult } from '../hook-result.js';
import type { Peer } from '../peer.js';
import type { ClusterScope } from '../provider.js';
import { disruptionBudget } from './disruption-budget.js';
import { Names } from './names.js';
import { publishedHosts, services } from './services.js';

/** The objects that the peers share. */
export async function sharedObjects(scope: ClusterScope, peers: Peer[]): Promise<Desired[]> {
  const secrets = managedSpecOf(scope.cluster).tls.enabled ? Object.values(await clusterSecrets(scope)) : [];
  const budget = policyOf(scope.cluster.spec).disruptionBudget ? [disruptionBudget(scope.cluster, peers)] : [];
  return [...services(scope.cluster), ...secrets, ...budget];
}

export async function ensureShared({ cluster, objects }: ClusterScope, shared: Desired[]): Promise<void> {
  if ((await objects.differences(shared)).length === 0) return;
  await objects.ensureNamespace(new Names(cluster).namespace);
  for (const object of shared) await objects.ensure(object);
}

export async function removeShared({ cluster, objects }: ClusterScope): Promise<HookResult> {
  const { namespace, clientService, peerService, clientSecret, caSecret } = new Names(cluster);
  const gone = await Promise.all([
    objects.remove(DISRUPTION_BUDGET, referenceTo(cluster)),
    ...[clientService, peerService].map((name) => objects.remove(SERVICE, { namespace, name })),
    ...[clientSecret, caSecret].map((name) => objects.remove(SECRET, { namespace, name })),
  ]);
  return gone.every(Boolean) ? done : wait('Deleting', 'Waiting for the objects that the peers shared to go');
}

/** The cluster is not ready while applications have no address for it. */
export function awaitAddress({ cluster, published }: Pick<ClusterScope, 'cluster' | 'published'>): HookResult {
  const { clientService, clientHost } = new Names(cluster);
  const pending = cluster.spec.expose?.type !== 'ClusterIP' && publishedHosts(published).includes(clientHost);
  const message = `Waiting for the context to give Service ${clientService} an address`;
  return pending ? wait('AddressPending', message, 10_000) : done;
}
