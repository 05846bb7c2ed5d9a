// What the hub sees of the simulated world.
import type { Observation } from '../../src/clients/etcd/survey.js';
import type { Peer } from '../../src/core/contract/peer.js';
import { specFor, type UpgradePath } from '../../src/providers/native/membership/upgrade-path.js';
import { needsWorkload, type PeerView } from '../../src/providers/native/membership/steps.js';
import type { MemberStatus } from '../../src/api/cluster-status.js';
import type { ClusterSpec } from '../../src/api/cluster.js';
import type { World } from './world.js';

const CRASH_LOOP_AGE = 3;

/** What the members answered, and which claims there were, at one time. */
export interface Glimpse {
  time: number;
  hasQuorum: boolean;
  leader?: string;
  versions: Map<string, string | undefined>;
  lostClaims: Set<string>;
}

export function glimpse(world: World): Glimpse {
  const machines = [...world.machines.values()];
  const running = machines.filter((machine) => world.runs(machine));
  const lost = machines.filter(({ claim, pod }) => claim !== 'data' && (claim !== 'empty' || (pod?.age ?? 0) > 1));
  return {
    time: world.time,
    hasQuorum: world.hasQuorum,
    leader: world.leader,
    versions: new Map(running.map(({ name, pod }) => [name, pod!.spec.version])),
    lostClaims: new Set(lost.map(({ name }) => name)),
  };
}

export function samePod(a: ClusterSpec, b: ClusterSpec): boolean {
  return a.version === b.version && a.args?.[0] === b.args?.[0];
}

/** The member list is read linearizably, and so is never stale. Everything else is as old as the glimpse. */
export function observe(world: World, { hasQuorum, leader, versions }: Glimpse): Observation {
  const members = world.members.map(({ name, member }): MemberStatus => {
    const version = versions.get(name);
    const role = member!.learner ? 'Learner' : !version ? 'Unknown' : name === leader ? 'Leader' : 'Follower';
    const healthy = hasQuorum && version !== undefined;
    return { id: member!.id, name, role, healthy, version, peerURLs: [name], clientURLs: [], alarms: [] };
  });
  return { health: hasQuorum ? 'Degraded' : 'Unavailable', reason: 'Healthy', message: '', members };
}

/** The hub asks the API server for each pod, so it knows of a pod that it has deleted. Readiness can be stale. */
export function viewPeers(
  world: World,
  seen: Glimpse,
  peers: Peer[],
  upgradePath: UpgradePath,
  overdue: Set<string>,
): PeerView[] {
  return peers
    .filter(({ state }) => state !== 'Gone')
    .map((peer) => {
      const machine = world.machine(peer.name);
      const { template, claim } = machine;
      const pod = needsWorkload(peer) ? machine.pod : undefined;
      const crashes = pod?.phase === 'running' && !world.canRun(machine);
      const failed = crashes && pod.age >= CRASH_LOOP_AGE;
      const wasUp = seen.hasQuorum && seen.versions.has(peer.name) && (pod?.age ?? 0) > world.time - seen.time;
      const target = specFor(upgradePath, peer, peers, failed);
      const current = template?.state === peer.state && samePod(template.spec, peer.spec);
      return {
        ...peer,
        target,
        behind: !samePod(target, peer.spec),
        drift: needsWorkload(peer) && (!current || (peer.state === 'Joining' && !claim)) ? ['differs'] : [],
        volumeLost:
          (peer.state === 'Joined' || (peer.state === 'Leaving' && claim !== 'empty')) &&
          seen.lostClaims.has(peer.name) &&
          claim !== 'data',
        overdueSince: overdue.has(peer.name) ? 'long ago' : undefined,
        pod: pod && {
          outdated: pod.phase !== 'terminating' && !samePod(pod.spec, peer.spec),
          running: pod.phase === 'running' && !crashes,
          ready: pod.phase === 'running' && wasUp,
          restarted: crashes,
          failed,
          state: pod.phase,
        },
      };
    });
}
