import { maintenancePolicyOf } from '../../../api/maintenance.js';
import { done, firstRequeue, type HookResult } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { HookScope } from '../../../core/contract/scope.js';
import type { MemberHooks } from '../../operator-kit/member-hooks.js';
import { MemberStepRunner } from './member-step-runner.js';
import { deletePeer } from './peer-changes.js';
import { differencesIn, viewPeers } from './peer-views.js';
import { destinationOf } from './placement-scopes.js';
import { planMembers, planWorkloads } from './plan.js';
import type { MembershipGoal } from './steps.js';
import { upgradePathOf } from './upgrade-path.js';

/** Brings the peers of a cluster to its spec, one step in each pass. A provider's hooks call it with their scope. */
export class MembershipReconciler {
  constructor(private readonly hooks: MemberHooks) {}

  /** Why a member step is needed, one line each. Makes no call to etcd. */
  async differences(scope: HookScope, peers: Peer[]): Promise<string[]> {
    const goal = goalOf(scope, peers);
    return differencesIn(await viewPeers(this.hooks, scope, peers, goal.upgradePath, false), goal, scope);
  }

  /** Takes one step towards the spec. Done when no step is left and every member is healthy. */
  async step(scope: HookScope, peers: Peer[]): Promise<HookResult> {
    const goal = goalOf(scope, peers);
    scope.noteProgress({ settledVersion: goal.upgradePath.settledVersion });
    const views = await viewPeers(this.hooks, scope, peers, goal.upgradePath, true);
    const runner = new MemberStepRunner(this.hooks, scope, peers, goal);
    const workloadStep = planWorkloads(views, peers.length > 0 || (await scope.peers.nextOrdinal()) > 0);
    if (workloadStep) return runner.take(workloadStep);
    const observation = await scope.observe();
    return runner.take(planMembers(goal, views, observation), observation);
  }

  /** Removes the peers' objects. No member is removed from etcd, since the whole etcd goes. */
  async dismantle(scope: HookScope): Promise<HookResult> {
    const results: HookResult[] = [];
    for (const peer of (await scope.peers.list()).toReversed()) results.push(await deletePeer(this.hooks, scope, peer));
    return firstRequeue(...results) ?? done;
  }
}

export function goalOf(scope: HookScope, peers: Peer[]): MembershipGoal {
  const { id, spec } = destinationOf(scope);
  return {
    voters: new Map([[id, spec.size ?? 0]]),
    upgradePath: upgradePathOf(spec, peers, scope.progress(), scope.order.clearedVersion),
    replacesByItself: maintenancePolicyOf(spec).replaceAfterMs !== undefined,
    move: scope.crossing && { ...scope.crossing.aim, homeId: scope.placement.id },
  };
}
