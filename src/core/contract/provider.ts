import type { ObjectChange } from '../../api/apply-result.js';
import type { NewEvent, PeerStatus } from '../../api/cluster-status.js';
import type { ClusterSpec } from '../../api/cluster.js';
import type { UndatedCondition } from '../../api/conditions.js';
import type { EtcdCredentials } from '../../clients/etcd/credentials.js';
import type { PodRouteOptions } from '../../clients/etcd/pod-route.js';
import type { DirectRouteOptions } from '../../clients/etcd/route.js';
import type { Observation } from '../../clients/etcd/survey.js';
import type { Kind, ObjectReference, VolumeClaim } from '../../clients/kube/objects.js';
import type { FieldProblem } from '../../lib/errors.js';
import type { DiscoveredCluster, ExistingCluster } from './existing.js';
import type { HookResult } from './hook-result.js';
import type { ArrivalHooks, BridgingHooks } from './move.js';
import type { Peer, PeerAddress, Workload } from './peer.js';
import type { AuthorityRotation, RecoveryHooks } from './repair.js';
import type {
  ClusterScope,
  ContextScope,
  Declaration,
  DeclaredCluster,
  DiscoveryScope,
  HookScope,
  MemberScope,
} from './scope.js';
import type { Seed } from './seed.js';

export type * from './scope.js';

/** How to reach a cluster's members. Plain data: connections are rebuilt when it changes. */
export type EtcdAccess = { credentials: EtcdCredentials } & (
  { direct: DirectRouteOptions } | { pods: PodRouteOptions }
);

/** What a provider adds to a poll. Health comes from etcd alone. */
export interface ProviderReport {
  /** A condition of the type `EtcdAvailable` replaces the hub's own. */
  conditions: UndatedCondition[];
  peers?: PeerStatus[];
  /** What the operator has recorded, oldest first. Each `id` is stored once. */
  events?: (NewEvent & { id: string })[];
}

/** What a cluster runs, once it has run at all. */
export interface RunningCluster {
  spec: ClusterSpec;
  /** The versions that the members last reported. An operator may be far behind the spec. */
  versions: string[];
  /** The largest member's size when it was last seen. */
  databaseBytes?: number;
  /** With member hooks: the last version that every member has run. */
  settledVersion?: string;
}

export interface ProviderSupport {
  /** The spec fields that the provider honours, as dotted paths. Any other is refused when applied. */
  fields: string[];
  /** False for a provider that only watches. */
  createsClusters: boolean;
  maxNameLength: number;
}

/** For a provider that leaves membership to the hub. The engine takes one member step per pass. */
export interface MemberHooks {
  /** Pure. */
  namePeer(cluster: DeclaredCluster, ordinal: number): PeerAddress;
  /** Describes the peer's objects, by `peer.spec`. It writes nothing downstream. */
  makeWorkload(scope: ClusterScope, peer: Peer): Promise<Workload>;
  /** Takes the peer one step into etcd: adds it as a learner, or promotes it. */
  addMember(scope: MemberScope, peer: Peer): Promise<HookResult>;
  /** Restarts the peer's pod on its current workload. */
  updateMember(scope: MemberScope, peer: Peer): Promise<HookResult>;
  removeMember(scope: MemberScope, peer: Peer): Promise<HookResult>;
  /** Done when the member shows what needs no restart, such as new certificates. The last step of every change. */
  confirmMember?(scope: ClusterScope, peer: Peer): Promise<HookResult>;
  /** For the operation RecoverQuorum. */
  readonly recovery?: RecoveryHooks;
  /** For the operation RotateCertificates. */
  readonly rotation?: AuthorityRotation;
  /** For a provider that clusters can be moved to. */
  readonly arrival?: ArrivalHooks;
  /** For live moves, with `arrival`. */
  readonly bridging?: BridgingHooks;
}

/**
 * Makes a new cluster's data from a snapshot, before any chain runs. `findExisting` must then find what it made.
 * Like any hook, these may run twice. Unlike other hooks, `seed` may take as long as its data does to arrive.
 */
export interface Restorer {
  /** The operator fetches the object, with credentials that are not the namespace's. So only an admin may restore. */
  readonly fetchesItself?: true;
  /** Pure. Why the provider cannot restore from such an object, or `undefined` if it can. */
  refusalOf?(object: { objectURL: string; packed: boolean }): string | undefined;
  /** Pure. Why the provider cannot restore into this version of etcd, or `undefined` if it can. */
  refusalOfVersion?(version: string): string | undefined;
  /** Pure. Why the provider cannot bump the revision of such a cluster, or `undefined` if it can. */
  bumpObstacle(spec: ClusterSpec): string | undefined;
  /** Makes the cluster's data from the snapshot. `blocked` fails the restore. */
  seed(scope: ClusterScope, seed: Seed): Promise<HookResult>;
  /** Removes only what `seed` has made. Returns `Started`, and leaves the cluster, if it has started meanwhile. */
  abandon(scope: ClusterScope): Promise<HookResult | 'Started'>;
}

type Hook = (scope: HookScope) => Promise<HookResult>;
type UpdateHook = (scope: HookScope, previous: DeclaredCluster, next: DeclaredCluster) => Promise<HookResult>;

/**
 * Turns an EtcdCluster into something downstream. Any hook may run twice, none sleeps, and a hook that is left out
 * does nothing. A chain runs before, the act, after; it stops at the first hook that is not done, and starts from
 * its first hook on the next pass.
 */
export interface ClusterProvider {
  readonly type: string;
  readonly description: string;
  readonly supports: ProviderSupport;
  /** The resource of the operator that the provider needs. A context's status says whether it is served. */
  readonly operator?: Kind;
  /** A change to one of the cluster's objects of these kinds starts a pass. */
  readonly watches?: Kind[];
  readonly members?: MemberHooks;
  /** For a provider that can make a cluster from a snapshot. */
  readonly restorer?: Restorer;

  /** Pure. Fills in the provider's defaults. The result is the spec that is stored. */
  withDefaults(declaration: Declaration): ClusterSpec;
  /** Pure. Checks a declaration whose defaults are filled in. */
  validate(declaration: Declaration): FieldProblem[];
  /** Pure. */
  validateChange?(stored: ClusterSpec, next: ClusterSpec, running: RunningCluster | undefined): FieldProblem[];

  /** Pure. What a user should know before making a change that is accepted. */
  warnOfChange?(stored: ClusterSpec, next: ClusterSpec): FieldProblem[];

  /** Runs until it is done, then not again for that context until its credentials or its operators change. */
  init?(scope: ContextScope): Promise<HookResult>;
  /** Whether a cluster that was created is still there. If it is not, the create chain runs again. */
  exists?(scope: HookScope): Promise<boolean>;
  /** The differences between the declaration and downstream, one line each. It writes nothing downstream. */
  equal?(scope: HookScope): Promise<string[]>;

  /** What a cluster that `adopts` takes over, checked against the declaration. Only the engine writes downstream. */
  findExisting?(scope: ClusterScope): Promise<ExistingCluster | undefined>;
  /** Pure. An object that lasts as long as the cluster. The engine marks it, to notice a stale hub database. */
  anchorOf?(cluster: Declaration): { kind: Kind; reference: ObjectReference };
  /** Reads back what a stale database lacks: the vault's keys and the peers. Requeues unless the spec is what runs. */
  catchUp?(scope: ClusterScope): Promise<Peer[] | undefined>;
  /** What the create or update chain would write, apart from the peers. For dry runs. */
  preview?(scope: ClusterScope): Promise<(ObjectChange | undefined)[]>;
  /** The claims of the members in this context. The engine keeps their volumes. It writes nothing downstream. */
  claimsOf?(scope: HookScope): Promise<VolumeClaim[]>;
  /** Whether deleting the cluster would destroy its data, whatever the policy. It writes nothing downstream. */
  lacksVolumes?(scope: ClusterScope): Promise<boolean>;
  /** The clusters of this provider's kind that a context already has. */
  discover?(scope: DiscoveryScope): Promise<DiscoveredCluster[]>;

  beforeCreate?: Hook;
  create?: Hook;
  afterCreate?: Hook;
  beforeUpdate?: UpdateHook;
  update?: UpdateHook;
  afterUpdate?: UpdateHook;
  beforeDelete?: Hook;
  delete?: Hook;
  afterDelete?: Hook;

  /** How to reach the members. Returns `undefined` while there is no cluster to reach. */
  access?(scope: ClusterScope): Promise<EtcdAccess | undefined>;
  /** Runs on every poll. */
  status?(scope: ClusterScope, observation: Observation): Promise<ProviderReport>;
}
