import type { HookResult } from './hook-result.js';
import type { Peer } from './peer.js';
import type { ClusterScope } from './scope.js';
import type { Seed } from './seed.js';

/** A member that has been stopped, and how far the revision of its data must be bumped. */
export interface SurvivorSource {
  survivor: Peer;
  bump: number;
}

/** Restarts a cluster that has lost its quorum, as one new peer. Each hook may run twice. */
export interface RecoveryHooks {
  /** The revision of a member that serves no clients, as is the case for any member that starts without quorum. */
  revisionOf(scope: ClusterScope, peer: Peer): Promise<number | undefined>;
  /** Makes the recovered peer's volume, as that of a cluster of one. It changes no other volume. `blocked` is final. */
  seed(scope: ClusterScope, recovered: Peer, source: Seed | SurvivorSource): Promise<HookResult>;
  /** Removes whatever `seed` has made. */
  abandon(scope: ClusterScope, recovered: Peer): Promise<HookResult>;
}

/** Changes which CAs a cluster's workloads are given. The engine then updates the members. Each hook may run twice. */
export interface AuthorityRotation {
  /** Makes a second CA, which is trusted and signs nothing. */
  prepare(scope: ClusterScope): Promise<void>;
  /** Whether the running member accepts a client of the second CA. */
  isPrepared(scope: ClusterScope, peer: Peer): Promise<boolean>;
  /**
   * Has the second CA sign everything. The old CA stays trusted until `until` or its expiry, and the earlier of the two
   * is returned. Without `cutOff`, applications that know only an earlier CA can verify the members until it expires.
   */
  switchOver(scope: ClusterScope, until: Date, cutOff: boolean): Promise<Date>;
  /** Forgets a CA that was prepared, and never switched to. */
  abandon(scope: ClusterScope): Promise<void>;
}
