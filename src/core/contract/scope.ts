import type { NewEvent } from '../../api/cluster-status.js';
import type { ClusterSpec } from '../../api/cluster.js';
import type { Labels } from '../../api/metadata.js';
import type { SecretKeys } from '../../clients/etcd/credentials.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import type { Observation } from '../../clients/etcd/survey.js';
import type { KubeClient } from '../../clients/kube/client.js';
import type { Kind, KubeObject, Pod } from '../../clients/kube/objects.js';
import type { OwnedObjects } from '../../clients/kube/owned-objects.js';
import type { SharedObjects } from '../../clients/kube/shared-objects.js';
import type { Peer } from './peer.js';

/** What the user asked for. */
export interface Declaration {
  name: string;
  namespace: string;
  labels: Labels;
  annotations: Labels;
  spec: ClusterSpec;
}

export interface DeclaredCluster extends Declaration {
  uid: string;
  /** The UID of the custom resource that the cluster comes from. */
  resourceUid?: string;
  /** The cluster must start from what `findExisting` finds: `spec.adopt` is set, or a restore has made its data. */
  adopts: boolean;
}

/** What a provider tells users about a cluster. It appears in the cluster's status. */
export interface Published {
  endpoints: string[];
  providerStatus: Record<string, string>;
  /** When the hub is to rotate the cluster's CA by itself. */
  rotationDueAt?: string;
}

/** Encrypted storage that lasts as long as the cluster. */
export interface Vault {
  read<T>(name: string): Promise<T | undefined>;
  write(name: string, value: unknown): Promise<void>;
}

export interface ContextScope {
  contextName: string;
  kube: KubeClient;
  /** Fires at the hook's deadline, and when the hub stops. */
  signal: AbortSignal;
}

export interface DiscoveryScope extends ContextScope {
  /** The namespace to search. `undefined` searches them all. */
  namespace?: string;
  /** Whether a provider that creates clusters has already accounted for the pod. */
  isAccountedFor(pod: Pod): boolean;
}

/** Objects that an operator makes for a cluster. One watch per context serves all of the provider's clusters. */
export interface ObjectFeed<T extends KubeObject = KubeObject> {
  kind: Kind<T>;
  fieldSelector?: string;
  /** The name of the cluster that the object belongs to, in the object's own namespace. */
  clusterOf(object: T): string;
}

/** Given to hooks that only read. `kube` and `objects` throw for a cluster that has no context. */
export interface ClusterScope extends ContextScope {
  cluster: DeclaredCluster;
  objects: OwnedObjects;
  /** For what the clusters of a namespace use together. */
  shared: SharedObjects;
  published: Published;
  vault: Vault;
  /** The cluster's objects in a feed. */
  follow<T extends KubeObject>(feed: ObjectFeed<T>): Promise<T[]>;
  /** The decoded values of a Secret in the cluster's hub namespace. */
  readSecret(name: string): Promise<Record<string, string> | undefined>;
  /** The keys under which any provider's users keep certificates, for `credentialsFromSecret`. */
  secretKeys: SecretKeys[];
}

/** Given to hooks that may write. */
export interface HookScope extends ClusterScope {
  /** Replaces what is published. It is stored when the pass ends. */
  publish(published: Published): void;
  emit(event: NewEvent): Promise<void>;
  /** Looks at the members now. */
  observe(): Promise<Observation>;
  /** Every peer that the cluster has had. Empty for a provider without member hooks. */
  peers(): Promise<Peer[]>;
}

/** Given to member hooks, with an observation of etcd that was taken just before. */
export interface MemberScope extends HookScope {
  observation: Observation;
  /** Throws if there is no leader. */
  leader(): MemberClient;
  /** Returns `undefined` if the member did not answer. */
  clientOf(memberId: string): MemberClient | undefined;
}
