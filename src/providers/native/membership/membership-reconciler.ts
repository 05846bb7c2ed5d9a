import { done, firstRequeue, type HookResult } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { HookScope } from '../../../core/contract/scope.js';
import { findScope, isLost } from '../../../core/contract/siblings.js';
import type { MemberHooks } from '../../operator-kit/member-hooks.js';
import { differencesIn } from './differences.js';
import { goalOf } from './goal.js';
import { MemberStepRunner } from './member-step-runner.js';
import { deletePeer } from './peer-changes.js';
import { viewPeers } from './peer-views.js';
import { planMembers, planWorkloads } from './plan.js';
import { noteWhereabouts } from './spread-progress.js';

/** Brings the peers of a cluster to its spec, one step in each pass. A provider's hooks call it with their scope. */
export class MembershipReconciler {
  constructor(private readonly hooks: MemberHooks) {}

  /** Why a member step is needed, one line each. Makes no call to etcd. */
  async differences(scope: HookScope, peers: Peer[]): Promise<string[]> {
    const goal = goalOf(scope, peers);
    return differencesIn(await viewPeers(this.hooks, scope, peers, goal, false), goal, scope);
  }

  /** Takes one step towards the spec. Done when no step is left and every member is healthy. */
  async step(scope: HookScope, peers: Peer[]): Promise<HookResult> {
    const goal = goalOf(scope, peers);
    scope.noteProgress({ settledVersion: goal.upgradePath.settledVersion });
    if (goal.spread) noteWhereabouts(scope, peers);
    const views = await viewPeers(this.hooks, scope, peers, goal, true);
    const runner = new MemberStepRunner(this.hooks, scope, peers, goal);
    const workloadStep = planWorkloads(goal, views, peers.length > 0 || (await scope.peers.nextOrdinal()) > 0);
    if (workloadStep) return runner.take(workloadStep);
    const observation = await scope.observe();
    return runner.take(planMembers(goal, views, observation), observation);
  }

  /** Removes the objects of the peers that can be reached. No member is removed from etcd, since the whole etcd goes. */
  async dismantle(scope: HookScope): Promise<HookResult> {
    const results: HookResult[] = [];
    const isInReach = ({ placementId }: Peer): unknown => findScope(scope, placementId) ?? isLost(scope, placementId);
    for (const peer of (await scope.peers.list()).filter(isInReach).toReversed())
      results.push(await deletePeer(this.hooks, scope, peer));
    return firstRequeue(...results) ?? done;
  }
}
