import type { HookResult } from './hook-result.js';
import type { Peer } from './peer.js';
import type { ClusterScope } from './scope.js';
import type { Seed } from './seed.js';

/** A member that has been stopped, and how far the revision of its data must be bumped. */
export interface Survivor {
  survivor: Peer;
  bump: number;
}

/** Starts a cluster that has lost its quorum again, as one new peer. Each hook may run twice. */
export interface Recovery {
  /** How far a member has come that serves no client, as none does which starts without quorum. */
  revisionOf(scope: ClusterScope, peer: Peer): Promise<number | undefined>;
  /** Makes the heir's volume, as that of a cluster of one. It changes no other volume. `blocked` is for good. */
  seed(scope: ClusterScope, heir: Peer, source: Seed | Survivor): Promise<HookResult>;
  /** Removes whatever `seed` has made. */
  abandon(scope: ClusterScope, heir: Peer): Promise<HookResult>;
}

/** Changes which CAs a cluster's workloads are given. The engine then brings that to the members. Each may run twice. */
export interface AuthorityRotation {
  /** Makes a second CA, which is trusted and signs nothing. */
  prepare(scope: ClusterScope): Promise<void>;
  /** Whether the running member accepts a client of that CA. */
  isPrepared(scope: ClusterScope, peer: Peer): Promise<boolean>;
  /**
   * Has that CA sign everything, and trusts the old one until `until`, or its own end. Resolves to that time. Unless
   * `cutOff` is set, applications that know only an earlier CA can verify the members until that CA expires.
   */
  switchOver(scope: ClusterScope, until: Date, cutOff: boolean): Promise<Date>;
  /** Forgets a CA that was prepared, and never switched to. */
  abandon(scope: ClusterScope): Promise<void>;
}
