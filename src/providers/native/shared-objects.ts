import { isOpenLoadBalancer } from '../../api/exposure.js';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { hasStatus } from '../../clients/kube/errors.js';
import { describeObject, DISRUPTION_BUDGET, SECRET, SERVICE } from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import { done, wait, type HookResult } from '../../core/contract/hook-result.js';
import { readStoredLogins } from '../../core/contract/logins.js';
import type { Peer } from '../../core/contract/peer.js';
import type { ClusterScope, HookScope } from '../../core/contract/provider.js';
import { removeRequests } from '../operator-kit/cert-manager.js';
import { clusterSecrets } from '../operator-kit/certificates.js';
import { loginSecrets, removeLoginSecret } from '../operator-kit/login-secret.js';
import { managedSpecOf, referenceTo } from '../operator-kit/managed-spec.js';
import { disruptionBudget } from './disruption-budget.js';
import { NativeNames } from './names.js';
import { clusterPolicies, peerPortPolicies, removePolicy } from './network-policy.js';
import { clusterServices, publishedHosts, removeClientServices, withPublishedAddress } from './services.js';

/** Whether the client Service would open the data to anyone, since the logins that are to guard it are not on yet. */
async function awaitsLogins({ cluster: { spec }, vault }: ClusterScope): Promise<boolean> {
  return isOpenLoadBalancer(spec) && spec.auth?.enabled === true && !(await readStoredLogins(vault)).areOn;
}

/** The objects that the peers share. */
export async function sharedObjects(scope: ClusterScope, peers: Peer[], mayEvictIn?: string): Promise<Desired[]> {
  const secrets = managedSpecOf(scope.cluster).tls.enabled ? Object.values(await clusterSecrets(scope)) : [];
  const budget = maintenancePolicyOf(scope.cluster.spec).disruptionBudget
    ? [disruptionBudget(scope, peers, mayEvictIn)]
    : [];
  const [peerService, clientService] = clusterServices(scope.cluster);
  const services = (await awaitsLogins(scope)) ? [] : [await withPublishedAddress(scope, clientService)];
  const isBridged = peers.some(({ bridge, state }) => bridge?.isLasting && state !== 'Removed');
  const policies = [...(isBridged ? peerPortPolicies(scope) : []), ...clusterPolicies(scope.cluster)];
  // The policy comes first, so that a Service never leads to members that it has yet to close.
  return [...policies, peerService, ...services, ...secrets, ...(await loginSecrets(scope)), ...budget];
}

/** If another Service has taken the address, a new one is better than none. */
async function giveUpAddress(scope: HookScope, { pinned, ...wanted }: Desired, error: unknown): Promise<void> {
  if (!pinned || !hasStatus(error, 422) || !/nodePort|clusterIP/.test(error.message)) throw error;
  const message = `${describeObject(wanted.kind, pinned.metadata)} cannot have its address again, so applications must dial status.endpoints anew. ${error.message}`;
  await scope.emit({ type: 'Warning', reason: 'AddressChanged', message });
  await scope.objects.ensure(wanted);
}

export async function ensureShared(scope: HookScope, shared: Desired[]): Promise<void> {
  const { cluster, objects } = scope;
  if ((await objects.differences(shared)).length === 0) return;
  const { namespace, clientService: name } = new NativeNames(cluster);
  await objects.ensureNamespace(namespace);
  // A Service that is renamed goes first, since its successor is to have its address.
  const isDue = shared.some(({ kind, object }) => kind === SERVICE && object.metadata.name === name);
  if (isDue && scope.published.endpoints.length > 0 && !(await objects.peek(SERVICE, { namespace, name })))
    await removeClientServices(scope, name);
  for (const object of shared)
    await objects.ensure(object).catch((error: unknown) => giveUpAddress(scope, object, error));
}

export async function removeShared(scope: ClusterScope): Promise<HookResult> {
  const { cluster, objects } = scope;
  const { namespace, peerService, clientSecret, caSecret } = new NativeNames(cluster);
  await removeRequests(scope);
  const gone = await Promise.all([
    objects.remove(DISRUPTION_BUDGET, referenceTo(cluster)),
    removePolicy(scope),
    removeLoginSecret(scope),
    removeClientServices(scope),
    objects.remove(SERVICE, { namespace, name: peerService }),
    ...[clientSecret, caSecret].map((name) => objects.remove(SECRET, { namespace, name })),
  ]);
  return gone.every(Boolean) ? done : wait('Deleting', 'Waiting for the objects that the peers shared to go');
}

/** The cluster is not ready while applications have no address for it. */
export function awaitAddress({ cluster, published }: Pick<ClusterScope, 'cluster' | 'published'>): HookResult {
  const { clientService, clientHost } = new NativeNames(cluster);
  const pending = cluster.spec.expose?.type !== 'ClusterIP' && publishedHosts(published).includes(clientHost);
  const message = `Waiting for the context to give Service ${clientService} an address`;
  return pending ? wait('AddressPending', message, 10_000) : done;
}
