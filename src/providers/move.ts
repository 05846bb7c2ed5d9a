import type { Address } from '../resources/address.js';
import type { Holdup, HookResult } from './hook-result.js';
import type { Bridge, Network, Peer } from './peer.js';
import type { ClusterScope, HookScope } from './scope.js';
import type { Seed } from './seed.js';

/** Where a cluster arrives. `beside` is set when its source is in the same namespace, and holds its names until it stops. */
export interface Arrival {
  /** Whether anything is in the way. It writes nothing. */
  checkRoom(scope: ClusterScope, beside: boolean): Promise<HookResult>;
  /** Shows that a member's pod would run. */
  tryRoom(scope: ClusterScope): Promise<HookResult>;
  /** Makes what the peers share, and publishes the endpoints. */
  prepare(scope: HookScope, beside: boolean): Promise<HookResult>;
  /** Makes the peers' volumes, and is done when they wait for nothing but the snapshot. */
  awaitSnapshot(scope: ClusterScope, peers: Peer[], helperImage: string): Promise<HookResult>;
  /** `blocked` is for good. */
  seed(scope: ClusterScope, peers: Peer[], seed: Seed): Promise<HookResult>;
  /** Removes what `awaitSnapshot` and `seed` have made. */
  abandon(scope: ClusterScope, peers: Peer[]): Promise<HookResult>;
  /** Removes what `tryRoom` and `prepare` have made. */
  leave(scope: HookScope, beside: boolean): Promise<HookResult>;
}

/** Lets one cluster have members in two contexts. A probe is a pod from which the hub dials. */
export interface Bridging {
  /** Resolves to where the probe of this context can be dialled from the other. */
  openProbe(scope: ClusterScope, network: Network, helperImage: string): Promise<Address | Holdup>;
  /** In milliseconds, from the probe of this context to that of `context`. Rejects if that one does not answer. */
  roundTrip(scope: ClusterScope, context: string, address: Address): Promise<number>;
  /** Pure. In milliseconds. */
  electionTimeout(scope: Pick<ClusterScope, 'cluster'>): number;
  /** Gives the peer an address outside its context. With the result stored, `makeWorkload` lets it be used. */
  open(scope: ClusterScope, peer: Peer, network: Network): Promise<Bridge | Holdup>;
  /** Done if the peer's member answers at its bridge from inside this context. */
  reach(scope: ClusterScope, peer: Peer, clusterId: string, helperImage: string): Promise<HookResult>;
  /** Removes the probe, and the addresses that no peer uses any more. */
  close(scope: ClusterScope): Promise<HookResult>;
}
