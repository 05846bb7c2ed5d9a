import type { MemberStatus } from '../../../api/cluster-status.js';
import { memberOf, type Peer } from '../../contract/peer.js';
import type { DeclaredCluster, MemberHooks } from '../../contract/provider.js';

/** The next peers of a cluster. `peers` includes the peers that are gone, so no name is used twice. */
export function newPeers(
  hooks: MemberHooks,
  cluster: DeclaredCluster,
  peers: Peer[],
  amount: number,
  bootstrap: Peer['bootstrap'],
): Peer[] {
  const first = (peers.at(-1)?.ordinal ?? -1) + 1;
  const added = Array.from({ length: amount }, (_, index) => ({
    ...hooks.namePeer(cluster, first + index),
    ordinal: first + index,
  }));
  const members = [...peers.filter(({ state }) => state === 'Joined'), ...added];
  const initialCluster = members.map(({ name, peerUrl }) => `${name}=${peerUrl}`);
  const { spec } = cluster;
  const common = { context: spec.context ?? '', spec, bootstrap, initialCluster, memberId: null, provisioned: false };
  return added.map((peer) => ({ ...peer, ...common, state: 'Joining', retirement: null, bridge: null }));
}

/** etcd rejects a new member unless its initial cluster names every member by the URL that etcd has on record. */
export function initialClusterFor(peers: Peer[], members: MemberStatus[]): string[] {
  const present = peers.filter(({ state }) => state !== 'Gone');
  return present.flatMap((peer) => (memberOf(peer, members)?.peerURLs ?? []).map((url) => `${peer.name}=${url}`));
}
