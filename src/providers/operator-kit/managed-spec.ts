import type {
  V1LabelSelector,
  V1PersistentVolumeClaimSpec,
  V1ResourceRequirements,
  V1TopologySpreadConstraint,
} from '@kubernetes/client-node';
import type { ClusterSpec } from '../../api/cluster.js';
import type { PodSettings } from '../../api/pod-settings.js';
import { etcdVariableOf } from '../../api/quota.js';
import { totalSizeOf } from '../../api/spread.js';
import type { ObjectReference } from '../../clients/kube/objects.js';
import type { Declaration } from '../../core/contract/provider.js';
import { isEmpty } from '../../lib/json.js';
import { canonicalQuantities, canonicalQuantity } from '../../lib/quantity.js';

/** The spec of a cluster that a provider creates, with every default filled in. */
export interface ManagedSpec extends ClusterSpec {
  targetNamespace: string;
  size: number;
  storage: { size: string; storageClassName?: string };
  tls: NonNullable<ClusterSpec['tls']> & { enabled: boolean };
  image: NonNullable<ClusterSpec['image']> & { repository: string };
  pod: PodSettings;
  args: string[];
}

export const MANAGED_FIELDS = [
  'targetNamespace',
  'size',
  'version',
  'storage',
  'tls.enabled',
  'image.repository',
  'args',
  'expose.type',
  'adopt',
  'auth',
];
export const DEFAULT_REPOSITORY = 'quay.io/coreos/etcd';
/** Enough for a quiet member, and so that it is not the first pod to be evicted. A limit could get it killed. */
export const DEFAULT_REQUESTS = { cpu: '50m', memory: '128Mi' };
export const CLIENT_PORT = 2379;
export const PEER_PORT = 2380;

export function managedSpecOf({ namespace, spec }: Pick<Declaration, 'namespace' | 'spec'>): ManagedSpec {
  return {
    ...spec,
    targetNamespace: spec.targetNamespace ?? namespace,
    size: spec.size ?? (spec.spread ? totalSizeOf(spec.spread) : 3),
    storage: { ...spec.storage, size: canonicalQuantity(spec.storage?.size ?? '8Gi') },
    tls: { ...spec.tls, enabled: spec.tls?.enabled ?? true },
    image: { ...spec.image, repository: spec.image?.repository ?? DEFAULT_REPOSITORY },
    pod: spec.pod ?? {},
    args: spec.args ?? [],
  };
}

/** Where the object of this name is, for a cluster that a provider creates. */
export function referenceTo(cluster: Declaration, name = cluster.name): Required<ObjectReference> {
  return { name, namespace: managedSpecOf(cluster).targetNamespace };
}

export function schemeOf(cluster: Declaration): 'http' | 'https' {
  return managedSpecOf(cluster).tls.enabled ? 'https' : 'http';
}

export function flagName(arg: string): string {
  return arg.replace(/^--/, '').replace(/=.*$/, '');
}

/** etcd reads each flag from a variable too, which is the only way to set one under some operators. */
export function environmentOf({ args, pod }: ManagedSpec): NonNullable<PodSettings['env']> {
  const flags = args.map((arg) => ({
    name: etcdVariableOf(flagName(arg)),
    // Kubernetes expands $(NAME) in a flag and in a variable alike.
    value: /=(.*)$/s.exec(arg)?.[1] ?? 'true',
  }));
  return [...(pod.env ?? []), ...flags];
}

export function resourcesOf({ resources }: Pick<PodSettings, 'resources'>): V1ResourceRequirements {
  const { requests, limits } = resources ?? {};
  return { requests: requests && canonicalQuantities(requests), limits: limits && canonicalQuantities(limits) };
}

/** A constraint with no selector would count no pod, so it gets that of the members. */
export function spreadConstraintsOf(
  { topologySpreadConstraints }: PodSettings,
  labelSelector: V1LabelSelector,
): V1TopologySpreadConstraint[] | undefined {
  return topologySpreadConstraints?.map((constraint) => ({ labelSelector, ...constraint }));
}

export function claimSpecOf({
  storage,
}: ManagedSpec): Pick<V1PersistentVolumeClaimSpec, 'accessModes' | 'resources' | 'storageClassName'> {
  const { size, storageClassName } = storage;
  return { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: size } }, storageClassName };
}

/** An operator that writes its resource back leaves out what is empty, and would be seen to differ. */
export function unlessEmpty<T>(value: T): T | undefined {
  return isEmpty(value) ? undefined : value;
}
