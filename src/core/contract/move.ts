import type { Address } from '../../lib/address.js';
import type { HookResult, Requeue } from './hook-result.js';
import type { Bridge, BridgeNetwork, Peer } from './peer.js';
import type { ClusterScope, HookScope } from './scope.js';
import type { Seed } from './seed.js';

/** Hooks for a move's target. With `sameNamespace`, the source is there too, and holds the names until it stops. */
export interface ArrivalHooks {
  /** Checks that nothing in the target is in the way. It writes nothing. */
  checkTarget(scope: ClusterScope, sameNamespace: boolean): Promise<HookResult>;
  /** Runs a trial pod, to show that a member's pod would run. */
  runTrialPod(scope: ClusterScope): Promise<HookResult>;
  /** Makes what the peers share, and publishes the endpoints. */
  prepare(scope: HookScope, sameNamespace: boolean): Promise<HookResult>;
  /** Makes the peers' volumes, and is done when they wait for nothing but the snapshot. */
  awaitSnapshot(scope: ClusterScope, peers: Peer[], helperImage: string): Promise<HookResult>;
  /** Fills the peers' volumes from the snapshot. `blocked` is final. */
  seed(scope: ClusterScope, peers: Peer[], seed: Seed): Promise<HookResult>;
  /** Removes what `awaitSnapshot` and `seed` have made. */
  abandon(scope: ClusterScope, peers: Peer[]): Promise<HookResult>;
  /** Removes what `runTrialPod` and `prepare` have made. */
  cleanUp(scope: HookScope, sameNamespace: boolean): Promise<HookResult>;
}

/** Lets one cluster have members in two contexts. A probe is a pod from which the hub dials. */
export interface BridgingHooks {
  /** Starts this context's probe, and resolves to the address at which the other context can dial it. */
  openProbe(scope: ClusterScope, network: BridgeNetwork, helperImage: string): Promise<Address | Requeue>;
  /** The round trip in milliseconds from this context's probe to that of `context`. Rejects if there is no answer. */
  roundTrip(scope: ClusterScope, context: string, address: Address): Promise<number>;
  /** Pure. The members' election timeout, in milliseconds. */
  electionTimeout(scope: Pick<ClusterScope, 'cluster'>): number;
  /** Gives the peer an address outside its context. Once the result is stored, `makeWorkload` puts it to use. */
  open(scope: ClusterScope, peer: Peer, network: BridgeNetwork): Promise<Bridge | Requeue>;
  /** Done if the peer's member answers at its bridge from inside this context. */
  checkReachable(scope: ClusterScope, peer: Peer, clusterId: string, helperImage: string): Promise<HookResult>;
  /** Removes the probe, and the addresses that no peer uses any more. */
  close(scope: ClusterScope): Promise<HookResult>;
}
