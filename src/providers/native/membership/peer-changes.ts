import type { MemberStatus } from '../../../api/cluster-status.js';
import { done, wait, type HookResult } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { ClusterScope, HookScope } from '../../../core/contract/scope.js';
import { isLost, requireScope } from '../../../core/contract/siblings.js';
import { memberOf, type MemberHooks } from '../../operator-kit/member-hooks.js';
import { removeWorkload } from './workloads.js';

/** A step was taken. The next pass observes again before it takes another step. */
export function stepped(reason: string, message: string): HookResult {
  return wait(reason, message, 0);
}

export async function notePeer(
  { peers }: ClusterScope,
  peer: Peer,
  changes: Partial<Peer>,
  reason: string,
  message: string,
): Promise<HookResult> {
  await peers.update(peer, changes, reason, message);
  return stepped(reason, message);
}

/** Done once the peer's objects have gone, and it is stored as `Gone`. */
export async function deletePeer(hooks: MemberHooks, home: HookScope, peer: Peer): Promise<HookResult> {
  let message = `Gave up peer ${peer.name}, with its context`;
  if (!isLost(home, peer.placementId)) {
    const scope = requireScope(home, peer.placementId);
    const workload = await hooks.makeWorkload(scope, peer, { isForRemoval: true });
    const state = await removeWorkload(scope.objects, peer, workload);
    if (state === 'Going') return wait('RemovingPeer', `Waiting for the pod and objects of ${peer.name} to go`, 1000);
    const kept = state === 'VolumeKept' ? `, and kept its claim ${workload.volume.object.metadata.name}` : '';
    message = `Removed peer ${peer.name}${kept}`;
  }
  await home.peers.update(peer, { state: 'Gone' }, 'PeerRemoved', message);
  return done;
}

/** etcd rejects a new member unless its initial cluster names every member by the URL that etcd has on record. */
export function initialClusterFor(peers: Peer[], members: MemberStatus[]): string[] {
  return peers.flatMap((peer) => (memberOf(peer, members)?.peerURLs ?? []).map((url) => `${peer.name}=${url}`));
}

/** The next peers of a cluster, which are to join `peers`. No name is used twice. It stores nothing. */
export async function newPeers(
  hooks: Pick<MemberHooks, 'namePeer' | 'podDefaultsFor'>,
  scope: ClusterScope,
  given: Pick<Peer, 'placementId' | 'spec' | 'bootstrap'> & Partial<Pick<Peer, 'state' | 'podDefaults'>>,
  amount: number,
  peers: Peer[] = [],
): Promise<Peer[]> {
  const first = await scope.peers.nextOrdinal();
  const added = Array.from({ length: amount }, (_, index) => ({
    ...hooks.namePeer({ ...scope.cluster, spec: given.spec }, first + index),
    ordinal: first + index,
  }));
  const members = [...peers.filter(({ state }) => state === 'Joined'), ...added];
  const initialCluster = members.map(({ name, peerUrl }) => `${name}=${peerUrl}`);
  const podDefaults = (amount > 0 && (await hooks.podDefaultsFor?.(scope, peers))) || {};
  const common = { context: given.spec.context ?? '', initialCluster, memberId: null, provisioned: false, podDefaults };
  return added.map((peer) => ({ ...peer, ...common, state: 'Joining', retirement: null, bridge: null, ...given }));
}
