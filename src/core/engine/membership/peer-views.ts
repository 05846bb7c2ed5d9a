import { maintenancePolicyOf } from '../../../api/maintenance.js';
import { sameJson } from '../../../lib/json.js';
import { memberOf, type Peer } from '../../contract/peer.js';
import type { MemberHooks } from '../../contract/provider.js';
import type { ClusterRecord } from '../../inventory/clusters/cluster.entity.js';
import type { ContextCrossing } from '../context-crossing.js';
import type { HookRunner } from '../hook-runner.js';
import type { MembershipGoal, PeerView } from './steps.js';
import { specFor, type UpgradePath } from './upgrade-path.js';
import { viewPeer } from './workloads.js';

interface ViewContext {
  record: ClusterRecord;
  hooks: MemberHooks;
  runner: HookRunner;
  crossing?: ContextCrossing;
}

function overdueSince({ reading, spec }: ClusterRecord, peer: Peer): string | undefined {
  const { replaceAfterMs = Infinity } = maintenancePolicyOf(spec);
  const since =
    reading && new Date() <= reading.staleAt ? memberOf(peer, reading.detail.members)?.downSince : undefined;
  return since && reading && +reading.observedAt - Date.parse(since) >= replaceAfterMs ? since : undefined;
}

/** What Kubernetes and the last poll show of the peers that are not gone. */
export async function viewPeers(
  { record, hooks, runner, crossing }: ViewContext,
  peers: Peer[],
  upgradePath: UpgradePath,
  fresh: boolean,
): Promise<PeerView[]> {
  const storageSize = record.spec.storage?.size ?? 0;
  const views: PeerView[] = [];
  for (const peer of peers.filter(({ state }) => state !== 'Gone')) {
    const peerRunner = crossing ? crossing.findRunner(peer.context) : runner;
    const view = await peerRunner?.run(`looking at ${peer.name}`, async (scope) => {
      const workload = await hooks.makeWorkload(scope, peer);
      const seen = await viewPeer(scope.objects, peer, workload, { fresh, storageSize });
      // A spec that is meant for one context may not run in the other.
      const isAway = peer.context !== upgradePath.spec.context;
      const target = isAway ? peer.spec : specFor(upgradePath, peer, peers, seen.pod?.failed === true);
      const next = sameJson(peer.spec, target) ? workload : await hooks.makeWorkload(scope, { ...peer, spec: target });
      return { ...peer, ...seen, target, behind: next.pod.revision !== workload.pod.revision };
    });
    // Only the record of a peer in a lost context is left to remove.
    const unseen = peer.state === 'Removed' && crossing?.isLost(peer.context) ? undefined : (true as const);
    const placeholder = { ...peer, drift: [], volumeLost: false, target: peer.spec, behind: false, unseen };
    views.push({ ...(view ?? placeholder), overdueSince: overdueSince(record, peer) });
  }
  return views;
}

/** Why a member step is needed, one line each. */
export function differencesIn(views: PeerView[], goal: MembershipGoal, { reading }: ClusterRecord): string[] {
  const { size } = goal;
  const listed = reading?.health === 'Healthy' ? reading.detail.members : undefined;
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
