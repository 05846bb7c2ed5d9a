import type { MemberStatus } from '../../api/cluster-status.js';
import { Reason } from '../../api/reason.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import { moveLeader, type DeferralReason } from '../../clients/etcd/membership.js';
import { inactivePeersIn } from '../../clients/etcd/metrics.js';
import { done, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { MemberScope } from '../operator-kit/member-hooks.js';

const METRICS_TIMEOUT_MS = 5000;

function resultOf(change: string, deferral: DeferralReason): HookResult {
  return deferral ? wait(Reason.EtcdNotReady, `etcd put off ${change}: ${deferral}`, 1000) : done;
}

function healthyFollowers({ observation }: MemberScope): MemberStatus[] {
  return observation.members.filter(({ role, healthy }) => role === 'Follower' && healthy);
}

async function handOver(scope: MemberScope, from: MemberStatus, to: MemberStatus, cause = ''): Promise<HookResult> {
  const deferral = await moveLeader(scope.leader(), to.id);
  if (deferral) return resultOf('moving the leadership', deferral);
  const message = `Moved the leadership from ${from.name} to ${to.name}${cause}`;
  await scope.emit({ type: 'Normal', reason: 'LeaderMoved', message });
  return wait('LeaderMoved', message, 0);
}

/** The leader may be in a context that the hub cannot reach, and is then the very member to remove. A follower forwards that. */
export function removerOf(scope: MemberScope): MemberClient {
  const isLeaderSeen = scope.observation.members.some(({ role }) => role === 'Leader');
  return (isLeaderSeen ? undefined : scope.clientOf(healthyFollowers(scope)[0]?.id ?? '')) ?? scope.leader();
}

/** Spares the cluster an election. Returns `undefined` when the member does not lead, or has no successor. */
export async function stepDown(scope: MemberScope, member: MemberStatus | undefined): Promise<HookResult | undefined> {
  const [successor] = healthyFollowers(scope);
  return member?.role === 'Leader' && successor ? handOver(scope, member, successor) : undefined;
}

/** Whether the member counts a healthy voter as cut off. `undefined` if the member's metrics cannot be read. */
async function missesHealthyVoter(scope: MemberScope, { id }: MemberStatus): Promise<boolean | undefined> {
  const metrics = await scope
    .clientOf(id)
    ?.metrics(METRICS_TIMEOUT_MS)
    .catch(() => undefined);
  const voters = scope.observation.members.filter(({ role, healthy }) => role !== 'Learner' && healthy);
  return metrics === undefined
    ? undefined
    : inactivePeersIn(metrics).some((peer) => voters.some((voter) => voter.id === peer));
}

/**
 * A dial to a pod that has gone can time out after its successor has connected. The member then counts that peer as
 * cut off for good, and as leader refuses every change of members. So a follower without this fault takes over.
 */
export async function resultOfChange(
  scope: MemberScope,
  change: string,
  deferral: DeferralReason,
): Promise<HookResult> {
  const leader = scope.observation.members.find(({ role }) => role === 'Leader');
  if (leader && deferral?.includes('unhealthy cluster') && (await missesHealthyVoter(scope, leader))) {
    for (const follower of healthyFollowers(scope).reverse())
      if ((await missesHealthyVoter(scope, follower)) === false)
        return handOver(scope, leader, follower, ', since it counted a healthy member as cut off');
  }
  return resultOf(change, deferral);
}
