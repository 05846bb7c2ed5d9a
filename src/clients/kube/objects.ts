import type {
  CoreV1Event,
  V1ConfigMap,
  V1Container,
  V1NetworkPolicy,
  V1Node,
  V1PersistentVolume,
  V1PersistentVolumeClaim,
  V1Pod,
  V1PodDisruptionBudget,
  V1ResourceQuota,
  V1Secret,
  V1Service,
  V1StatefulSet,
} from '@kubernetes/client-node';

/** Tells when a field has left the desired object, which comparing the remaining fields cannot. */
export const APPLIED_ANNOTATION = 'etcdhub.dev/applied';
/** On one object of a cluster: its UID, and a number that rises with each change. */
export const MARK_ANNOTATION = 'etcdhub.dev/mark';

export const ZONE_LABEL = 'topology.kubernetes.io/zone';

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
}

export interface ObjectMetadata {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  creationTimestamp?: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
  managedFields?: unknown;
}

export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMetadata;
}

/** A resource type. `shape` is never set: it only carries the type of the objects. */
export interface Kind<Shape extends KubeObject = KubeObject> {
  apiVersion: string;
  kind: string;
  plural: string;
  shape?: Shape;
}

export interface ObjectReference {
  name: string;
  namespace?: string;
}

type Served<Model> = Omit<Model, keyof KubeObject> & KubeObject;

/** The library's model is a class, and what Kubernetes sends is plain data. */
export type Container = Pick<V1Container, keyof V1Container>;
export type ConfigMap = Served<V1ConfigMap>;
export type DisruptionBudget = Served<V1PodDisruptionBudget>;
export type Event = Served<CoreV1Event>;
export type NetworkPolicy = Served<V1NetworkPolicy>;
export type Node = Served<V1Node>;
export type Pod = Served<V1Pod>;
export type ResourceQuota = Served<V1ResourceQuota>;
export type KubeSecret = Served<V1Secret>;
export type Service = Served<V1Service>;
export type StatefulSet = Served<V1StatefulSet>;
export type Volume = Served<V1PersistentVolume>;
export type VolumeClaim = Served<V1PersistentVolumeClaim>;

/** For a kind whose plural only adds an s. */
export function builtInKind<T extends KubeObject>(apiVersion: string, kind: string): Kind<T> {
  return { apiVersion, kind, plural: `${kind.toLowerCase()}s` };
}

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

export const CONFIG_MAP: Kind<ConfigMap> = builtInKind('v1', 'ConfigMap');
export const DISRUPTION_BUDGET: Kind<DisruptionBudget> = builtInKind('policy/v1', 'PodDisruptionBudget');
export const EVENT: Kind<Event> = builtInKind('v1', 'Event');
export const NAMESPACE: Kind = builtInKind('v1', 'Namespace');
export const NETWORK_POLICY: Kind<NetworkPolicy> = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  plural: 'networkpolicies',
};
export const NODE: Kind<Node> = builtInKind('v1', 'Node');
export const POD: Kind<Pod> = builtInKind('v1', 'Pod');
export const RESOURCE_QUOTA: Kind<ResourceQuota> = builtInKind('v1', 'ResourceQuota');
export const SECRET: Kind<KubeSecret> = builtInKind('v1', 'Secret');
export const SERVICE: Kind<Service> = builtInKind('v1', 'Service');
export const SERVICE_ACCOUNT: Kind = builtInKind('v1', 'ServiceAccount');
export const STATEFUL_SET: Kind<StatefulSet> = builtInKind('apps/v1', 'StatefulSet');
export const VOLUME: Kind<Volume> = builtInKind('v1', 'PersistentVolume');
export const VOLUME_CLAIM: Kind<VolumeClaim> = builtInKind('v1', 'PersistentVolumeClaim');
export const CUSTOM_RESOURCE_DEFINITION: Kind = builtInKind('apiextensions.k8s.io/v1', 'CustomResourceDefinition');

/** An object as it was read, with its type. */
export interface ObjectWithKind<T extends KubeObject = KubeObject> {
  kind: Kind<T>;
  object: T;
}

/** Such as `a=b,c=d`. */
export function selectorOf(labels: Record<string, string>): string {
  return Object.entries(labels)
    .map((label) => label.join('='))
    .join(',');
}

export function groupPath({ apiVersion }: Kind): string {
  return apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
}

export function pathOf(kind: Kind, { namespace, name }: Partial<ObjectReference> = {}): string {
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  return `${groupPath(kind)}${scope}/${kind.plural}${name ? `/${encodeURIComponent(name)}` : ''}`;
}

/** Such as `etcdclusters.etcd.tkestack.io`. */
export function resourceName({ apiVersion, plural }: Kind): string {
  return apiVersion.includes('/') ? `${plural}.${apiVersion.split('/')[0]}` : plural;
}

export function describeObject(kind: Kind, { namespace, name }: ObjectReference): string {
  return `${kind.kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

export function isCustomResource({ apiVersion }: Kind): boolean {
  return apiVersion.includes('.') && !apiVersion.includes('.k8s.io/');
}

export function isReady({ status }: Pod | Node): boolean {
  return (status?.conditions ?? []).some((condition) => condition.type === 'Ready' && condition.status === 'True');
}
