import type {
  CoreV1Event,
  V1ConfigMap,
  V1Node,
  V1PersistentVolume,
  V1PersistentVolumeClaim,
  V1Pod,
  V1PodDisruptionBudget,
  V1Secret,
  V1Service,
  V1StatefulSet,
} from '@kubernetes/client-node';

/** Tells when a field has left the desired object, which comparing the remaining fields cannot. */
export const APPLIED_ANNOTATION = 'etcdhub.dev/applied';
/** On one object of a cluster: its UID, and a number that rises with each change. */
export const MARK_ANNOTATION = 'etcdhub.dev/mark';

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

export type ConfigMap = Served<V1ConfigMap>;
export type DisruptionBudget = Served<V1PodDisruptionBudget>;
export type Event = Served<CoreV1Event>;
export type Node = Served<V1Node>;
export type Pod = Served<V1Pod>;
export type KubeSecret = Served<V1Secret>;
export type Service = Served<V1Service>;
export type StatefulSet = Served<V1StatefulSet>;
export type Volume = Served<V1PersistentVolume>;
export type VolumeClaim = Served<V1PersistentVolumeClaim>;

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

export const CONFIG_MAP: Kind<ConfigMap> = { apiVersion: 'v1', kind: 'ConfigMap', plural: 'configmaps' };
export const DISRUPTION_BUDGET: Kind<DisruptionBudget> = {
  apiVersion: 'policy/v1',
  kind: 'PodDisruptionBudget',
  plural: 'poddisruptionbudgets',
};
export const EVENT: Kind<Event> = { apiVersion: 'v1', kind: 'Event', plural: 'events' };
export const NAMESPACE: Kind = { apiVersion: 'v1', kind: 'Namespace', plural: 'namespaces' };
export const NODE: Kind<Node> = { apiVersion: 'v1', kind: 'Node', plural: 'nodes' };
export const POD: Kind<Pod> = { apiVersion: 'v1', kind: 'Pod', plural: 'pods' };
export const SECRET: Kind<KubeSecret> = { apiVersion: 'v1', kind: 'Secret', plural: 'secrets' };
export const SERVICE: Kind<Service> = { apiVersion: 'v1', kind: 'Service', plural: 'services' };
export const SERVICE_ACCOUNT: Kind = { apiVersion: 'v1', kind: 'ServiceAccount', plural: 'serviceaccounts' };
export const STATEFUL_SET: Kind<StatefulSet> = { apiVersion: 'apps/v1', kind: 'StatefulSet', plural: 'statefulsets' };
export const VOLUME: Kind<Volume> = { apiVersion: 'v1', kind: 'PersistentVolume', plural: 'persistentvolumes' };
export const VOLUME_CLAIM: Kind<VolumeClaim> = {
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  plural: 'persistentvolumeclaims',
};
export const CUSTOM_RESOURCE_DEFINITION: Kind = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  plural: 'customresourcedefinitions',
};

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
