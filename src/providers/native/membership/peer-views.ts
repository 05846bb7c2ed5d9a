import { maintenancePolicyOf } from '../../../api/maintenance.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { HookScope } from '../../../core/contract/scope.js';
import { findScope, isLost } from '../../../core/contract/siblings.js';
import { sameJson } from '../../../lib/json.js';
import { memberOf, type MemberHooks, type Workload } from '../../operator-kit/member-hooks.js';
import { specAt } from './placements.js';
import type { MembershipGoal, PeerView } from './steps.js';
import { specFor } from './upgrade-path.js';
import { viewPeer } from './workloads.js';

/** The time for which its context was away does not count: after an outage, a member needs a while to start. */
function overdueSince(lead: HookScope, peer: Peer): string | undefined {
  const { lastPoll, cluster } = lead;
  const returnedAt = lead.progress().spread?.returnedAt?.[peer.placementId];
  if (!lastPoll || returnedAt === null || new Date() > lastPoll.staleAt) return undefined;
  const { replaceAfterMs = Infinity } = maintenancePolicyOf(cluster.spec);
  const since = memberOf(peer, lastPoll.detail.members)?.downSince;
  const counted = returnedAt && since && returnedAt > since ? returnedAt : since;
  return counted && +lastPoll.observedAt - Date.parse(counted) >= replaceAfterMs ? since : undefined;
}

/** What Kubernetes and the last poll show of the peers. */
export async function viewPeers(
  hooks: MemberHooks,
  home: HookScope,
  peers: Peer[],
  { upgradePath, move, spread }: MembershipGoal,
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
    // A move's spec is meant for one context, and may not run in the other.
    const isAway = move && peer.context !== upgradePath.spec.context;
    const target = isAway ? peer.spec : specAt(scope, specFor(upgradePath, peer, peers, seen.pod?.failed === true));
    const next = sameJson(peer.spec, target) ? workload : await hooks.makeWorkload(scope, { ...peer, spec: target });
    const view = { ...peer, ...seen, target, behind: next.pod.revision !== workload.pod.revision };
    if (!peer.bridge?.isLasting || !view.pod) return view;
    const { isOutdated, isDraining } = (await hooks.bridge?.inspect(scope, peer, view.pod.node)) ?? {};
    const isAnnotated = sameJson(peer.bridge.network.annotations, spread?.network.annotations);
    return { ...view, isBridgeOutdated: isOutdated || !isAnnotated, pod: { ...view.pod, isDraining } };
  };
  return Promise.all(
    peers.map(async (peer, index) => ({
      ...(await viewOf(peer, workloads[index])),
      overdueSince: overdueSince(home, peer),
    })),
  );
}
