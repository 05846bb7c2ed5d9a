import type { ObjectChange } from '../../api/apply-result.js';
import type { NewEvent, PeerStatus } from '../../api/cluster-status.js';
import type { UndatedCondition } from '../../api/conditions.js';
import type { CheckResult } from '../../api/context-check.js';
import type { EtcdCredentials } from '../../clients/etcd/credentials.js';
import type { PodRouteOptions } from '../../clients/etcd/pod-route.js';
import type { DirectRouteOptions } from '../../clients/etcd/route.js';
import type { Observation } from '../../clients/etcd/survey.js';
import type { Kind } from '../../clients/kube/objects.js';
import type { Admission } from './admission.js';
import type { ClientAuthority } from './client-authority.js';
import type { Lookups } from './existing.js';
import type { HookResult } from './hook-result.js';
import type { MaintenanceHooks } from './maintenance.js';
import type { ArrivalHooks, BridgingHooks } from './move.js';
import type { ClusterScope, ContextScope, DeclaredCluster, HookScope, TrialScope } from './scope.js';
import type { Restorer } from './seed.js';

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

type Hook = (scope: HookScope) => Promise<HookResult>;
type UpdateHook = (scope: HookScope, previous: DeclaredCluster, next: DeclaredCluster) => Promise<HookResult>;

/**
 * Turns an EtcdCluster into something downstream. Any hook may run twice, none sleeps, and a hook that is left out
 * does nothing. A chain runs before, the act, after; it stops at the first hook that is not done, and starts from
 * its first hook on the next pass.
 */
export interface ClusterProvider extends Admission, Lookups, MaintenanceHooks {
  readonly type: string;
  readonly description: string;
  /** The resource of the operator that the provider needs. A context's status says whether it is served. */
  readonly operator?: Kind;
  /** A change to one of the cluster's objects of these kinds starts a pass. */
  readonly watches?: Kind[];

  /** Runs until it is done, then not again for that context until its credentials or its operators change. */
  init?(scope: ContextScope): Promise<HookResult>;
  /** For `context check`: tries what its members would need there, and leaves nothing behind. */
  tryContext?(scope: TrialScope): Promise<CheckResult[]>;
  /** Whether a cluster that was created is still there. If it is not, the create chain runs again. */
  exists?(scope: HookScope): Promise<boolean>;
  /** The differences between the declaration and downstream, one line each. It writes nothing downstream. */
  equal?(scope: HookScope): Promise<string[]>;
  /** What the create or update chain would write. For dry runs. */
  preview?(scope: ClusterScope): Promise<(ObjectChange | undefined)[]>;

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
  /** Returns `undefined` unless the hub can issue certificates that the members accept. */
  clientAuthority?(scope: ClusterScope): Promise<ClientAuthority | undefined>;
  /** Runs on every poll. */
  status?(scope: ClusterScope, observation: Observation): Promise<ProviderReport>;

  readonly restorer?: Restorer;
  readonly arrival?: ArrivalHooks;
  readonly bridging?: BridgingHooks;
}
