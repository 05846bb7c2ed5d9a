import type { V1NetworkPolicyIngressRule } from '@kubernetes/client-node';
import { NETWORK_POLICY, type NetworkPolicy } from '../../clients/kube/objects.js';
import { desired, OWNER_LABEL, type Desired } from '../../clients/kube/owned-objects.js';
import type { ClusterScope, Declaration } from '../../core/contract/provider.js';
import { CLIENT_PORT, PEER_PORT, referenceTo } from '../operator-kit/managed-spec.js';
import { METRICS_PORT, NativeNames } from './names.js';

// Only a cluster that has, or had, a policy makes any call for one: a context's role may be older than this feature.

/** Ingress rules as the API server stores them. Its JSON has `from` where the library's type has `_from`. */
type IngressRule = Omit<V1NetworkPolicyIngressRule, '_from'> & { from?: object[] };

function tcp(...ports: number[]): IngressRule['ports'] {
  return ports.map((port) => ({ port, protocol: 'TCP' }));
}

function policyOf(
  cluster: Declaration,
  name: string,
  matchLabels: Record<string, string>,
  ingress: IngressRule[],
): Desired<NetworkPolicy> {
  const spec = { podSelector: { matchLabels }, policyTypes: ['Ingress'], ingress };
  return desired(NETWORK_POLICY, { metadata: referenceTo(cluster, name), spec });
}

export function clusterPolicies(cluster: Declaration): Desired<NetworkPolicy>[] {
  if (!cluster.spec.networkPolicy) return [];
  const [{ from = [] }, { selector }] = [cluster.spec.networkPolicy, new NativeNames(cluster)];
  const members = { from: [{ podSelector: { matchLabels: selector } }], ports: tcp(CLIENT_PORT, PEER_PORT) };
  // To Kubernetes, a rule with no source admits everyone.
  const applications = from.length > 0 ? [{ from, ports: tcp(CLIENT_PORT, METRICS_PORT) }] : [];
  return [policyOf(cluster, cluster.name, selector, [members, ...applications])];
}

export function hasUnwantedPolicy({ cluster, published }: ClusterScope): boolean {
  return !cluster.spec.networkPolicy && published.providerStatus.networkPolicy !== undefined;
}

function peerPortPolicyOf({ cluster }: ClusterScope): Desired<NetworkPolicy> {
  return policyOf(cluster, `${cluster.name}-move`, { [OWNER_LABEL]: cluster.uid }, [{ ports: tcp(PEER_PORT) }]);
}

/** Resolves to true once the cluster has no policy. */
export async function removePolicy(scope: ClusterScope): Promise<boolean> {
  const { cluster, objects } = scope;
  if (!(cluster.spec.networkPolicy ?? hasUnwantedPolicy(scope))) return true;
  const policies = [referenceTo(cluster), peerPortPolicyOf(scope).object.metadata];
  return (await Promise.all(policies.map((policy) => objects.remove(NETWORK_POLICY, policy)))).every(Boolean);
}

/** Members in another context dial from addresses that no selector can name. */
export function peerPortPolicies(scope: ClusterScope): Desired<NetworkPolicy>[] {
  return scope.cluster.spec.networkPolicy ? [peerPortPolicyOf(scope)] : [];
}

export async function openPeerPort(scope: ClusterScope): Promise<void> {
  for (const policy of peerPortPolicies(scope)) await scope.objects.ensure(policy);
}

export async function closePeerPort(scope: ClusterScope): Promise<boolean> {
  return (
    !scope.cluster.spec.networkPolicy || scope.objects.remove(NETWORK_POLICY, peerPortPolicyOf(scope).object.metadata)
  );
}
