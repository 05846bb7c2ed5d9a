import type { MemberStatus } from '../../api/cluster-status.js';
import type { OperationType } from '../../api/operation.js';
import type { ObjectWithKind, VolumeClaim } from '../../clients/kube/objects.js';
import type { HookResult } from './hook-result.js';
import type { ClusterScope } from './scope.js';

/** How an operator is asked to replace a member. It removes the member first, and then adds a successor. */
export interface ReplacementPlan {
  /** Completes "Remove <member>: ...". */
  description: string;
  /** Deleted in this order. Each goes by its UID, so a successor of the same name is safe. */
  deletes?: ObjectWithKind[];
  /** The hub removes the member from etcd, and the operator follows. */
  leavesEtcd?: true;
  /** The member's claim, which goes with it. */
  claim?: VolumeClaim;
}

/** For members whose readiness check fails under the alarm NOSPACE, by which a move stops writes. */
export interface WriteStopHooks {
  /** Done once the cluster's Service would go on serving reads. */
  prepare(scope: ClusterScope): Promise<HookResult>;
  /** Removes what `prepare` has made, after a move that was undone. */
  end(scope: ClusterScope): Promise<HookResult>;
}

/** What the hub's operations need to know of a provider. Each is optional. */
export interface MaintenanceHooks {
  /** What to do in place of an operation that the provider does not offer, or of a restore. In whole sentences. */
  readonly alternatives?: Partial<Record<OperationType | 'restore', string>>;
  /** If the members do not simply get a new version: what happens instead. An upgrade then does not wait for them. */
  readonly upgradeRemark?: string;
  /** For `ReplaceMember`, unless the provider manages the members itself. It only reads, and may throw a refusal. */
  planReplacement?(scope: ClusterScope, member: MemberStatus): Promise<ReplacementPlan>;
  /** Why no member may be defragmented now, if none may. */
  whyNotDefragment?(scope: ClusterScope): Promise<string | undefined>;
  readonly writeStop?: WriteStopHooks;
}
