import { maintenancePolicyOf } from '../../../api/maintenance.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { HookScope } from '../../../core/contract/scope.js';
import { sameJson } from '../../../lib/json.js';
import { memberOf, type MemberHooks, type Workload } from '../../operator-kit/member-hooks.js';
import { findScope, isLost } from './placement-scopes.js';
import { totalVotersOf, type MembershipGoal, type PeerView } from './steps.js';
import { specFor, type UpgradePath } from './upgrade-path.js';
import { viewPeer } from './workloads.js';

function overdueSince({ lastPoll, cluster }: HookScope, peer: Peer): string | undefined {
  if (!lastPoll || new Date() > lastPoll.staleAt) return undefined;
  const { replaceAfterMs = Infinity } = maintenancePolicyOf(cluster.spec);
  const since = memberOf(peer, lastPoll.detail.members)?.downSince;
  return since && +lastPoll.observedAt - Date.parse(since) >= replaceAfterMs ? since : undefined;
}

/** What Kubernetes and the last poll show of the peers. */
export async function viewPeers(
  hooks: MemberHooks,
  home: HookScope,
  peers: Peer[],
  upgradePath: UpgradePath,
  fresh: boolean,
): Promise<PeerView[]> {
  const storageSize = home.cluster.spec.storage?.size ?? 0;
  const workloads: (Workload | undefined)[] = [];
  // One after another, since the peers share keys that the first peer may have to make.
  for (const peer of peers) {
    const scope = findScope(home, peer.placementId);
    workloads.push(scope && (await hooks.makeWorkload(scope, peer)));
  }
  const viewOf = async (peer: Peer, workload: Workload | undefined): Promise<PeerView> => {
    const scope = findScope(home, peer.placementId);
    // Only the record of a peer in a lost context is left to remove.
    const unseen = peer.state === 'Removed' && isLost(home, peer.placementId) ? undefined : true;
    if (!scope || !workload) return { ...peer, drift: [], volumeLost: false, target: peer.spec, behind: false, unseen };
    const seen = await viewPeer(scope.objects, peer, workload, { fresh, storageSize });
    // A spec that is meant for one context may not run in the other.
    const isAway = peer.context !== upgradePath.spec.context;
    const target = isAway ? peer.spec : specFor(upgradePath, peer, peers, seen.pod?.failed === true);
    const next = sameJson(peer.spec, target) ? workload : await hooks.makeWorkload(scope, { ...peer, spec: target });
    return { ...peer, ...seen, target, behind: next.pod.revision !== workload.pod.revision };
  };
  return Promise.all(
    peers.map(async (peer, index) => ({
      ...(await viewOf(peer, workloads[index])),
      overdueSince: overdueSince(home, peer),
    })),
  );
}

/** Why a member step is needed, one line each. */
export function differencesIn(views: PeerView[], goal: MembershipGoal, { lastPoll }: HookScope): string[] {
  const size = totalVotersOf(goal);
  const listed = lastPoll?.health === 'Healthy' ? lastPoll.detail.members : undefined;
  const isUnlisted = (peer: PeerView): boolean => Boolean(listed && !memberOf(peer, listed) && !peer.pod?.ready);
  const lines = views.flatMap((peer) => [
    peer.state !== 'Joined' && `${peer.name} is ${peer.state.toLowerCase()}`,
    peer.retirement && `${peer.name} is to be replaced`,
    ...peer.drift,
    peer.volumeLost && `the data of ${peer.name} is gone`,
    peer.volume && `the volume of ${peer.name} is too small`,
    peer.overdueSince && `${peer.name} has been down since ${peer.overdueSince}`,
    peer.state === 'Joined' && isUnlisted(peer) && `etcd does not list ${peer.name}`,
    (peer.behind || peer.pod?.outdated) && `the pod of ${peer.name} is out of date`,
  ]);
  return [
    views.length !== size && `the spec asks for ${size} peers, and there are ${views.length}`,
    goal.upgradePath.way !== 'Open' && `the members run ${goal.upgradePath.settledVersion}`,
    ...lines,
  ].filter((line) => typeof line === 'string');
}
