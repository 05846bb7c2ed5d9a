import type { Health, MemberStatus, NewEvent } from '../../api/cluster-status.js';
import type { ClusterSpec } from '../../api/cluster.js';
import type { Labels } from '../../api/metadata.js';
import type { SecretKeys } from '../../clients/etcd/credentials.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import type { Observation } from '../../clients/etcd/survey.js';
import type { KubeClient } from '../../clients/kube/client.js';
import type { Kind, KubeObject, Pod } from '../../clients/kube/objects.js';
import type { OwnedObjects } from '../../clients/kube/owned-objects.js';
import type { SharedObjects } from '../../clients/kube/shared-objects.js';
import type { EngineOrder, MemberProgress } from './member-progress.js';
import type { Peers } from './peer.js';
import type { LiveMoveGoal, Placement } from './placement.js';
import type { Sibling } from './siblings.js';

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
  /** The same by context, if they are in more than one. */
  endpointsIn?: Record<string, string[]>;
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

/** For trying a context before any cluster runs there. */
export interface TrialScope extends ContextScope {
  /** A cluster that is never stored. Its name is unique, and its target namespace exists. */
  cluster: Declaration;
  helperImage: string;
  /** How long a pod may take to start. */
  timeoutMs: number;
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
  labelSelector?: string;
  /** The name of the cluster that the object belongs to, in the object's own namespace. */
  clusterOf(object: T): string;
}

/** Given to hooks that only read. `kube` and `objects` throw for a cluster that has no context. */
export interface ClusterScope extends ContextScope {
  /** Its spec is the placement's. */
  cluster: DeclaredCluster;
  placement: Placement;
  /** The etcd's other placements. Empty in their own scopes, and in one that was opened for a given placement. */
  siblings: Sibling<ClusterScope>[];
  /** Empty unless the provider manages the members. */
  peers: Peers;
  objects: OwnedObjects;
  /** For what the clusters of a namespace use together. */
  shared: SharedObjects;
  published: Published;
  vault: Vault;
  /** Nothing may be made downstream, and what is written to the vault is not kept. */
  isDryRun?: boolean;
  /** In a pass: asks for the next one no later than this time, in epoch milliseconds. */
  wakeAt?: (time: number) => void;
  /** The cluster's objects in a feed. */
  follow<T extends KubeObject>(feed: ObjectFeed<T>): Promise<T[]>;
  /** The decoded values of a Secret in the cluster's hub namespace. */
  readSecret(name: string): Promise<Record<string, string> | undefined>;
  /** The keys under which any provider's users keep certificates, for `credentialsFromSecret`. */
  secretKeys: SecretKeys[];
}

/** Given to hooks that may write. What they publish and note is stored when the pass ends. */
export interface HookScope extends ClusterScope {
  publish(published: Published): void;
  emit(event: NewEvent): Promise<void>;
  /** Looks at the members now. */
  observe(): Promise<Observation>;
  /** The connection on which a member of the home's etcd answered the last observation. */
  clientOf(memberId: string): MemberClient | undefined;
  lastPoll?: {
    health: Health;
    observedAt: Date;
    staleAt: Date;
    detail: { members: MemberStatus[]; everHadQuorum: boolean };
  } | null;
  order: EngineOrder;
  progress(): MemberProgress;
  noteProgress(changes: MemberProgress): void;
  siblings: Sibling<HookScope>[];
  /** Set during a live move. */
  aim?: LiveMoveGoal;
  /** Makes another of the etcd's placements the home. */
  makeHome(placementId: string): Promise<void>;
  /** Forgets a placement that is not the home, and has no peers left. */
  removePlacement(placementId: string): Promise<void>;
  /** An image with a shell, for the pods that help a move. */
  helperImage: string;
}
