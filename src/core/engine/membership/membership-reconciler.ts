import { maintenancePolicyOf } from '../../../api/maintenance.js';
import type { EtcdSessionPool } from '../../access/etcd-session-pool.js';
import { done, type HookResult } from '../../contract/hook-result.js';
import type { Peer } from '../../contract/peer.js';
import type { MemberHooks } from '../../contract/provider.js';
import type { ClusterRecord } from '../../inventory/clusters/cluster.entity.js';
import type { ContextCrossing } from '../context-crossing.js';
import type { HookRunner } from '../hook-runner.js';
import { noteProgress, orderOf } from '../orders.js';
import { MemberStepRunner } from './member-step-runner.js';
import { differencesIn, viewPeers } from './peer-views.js';
import type { PeerStore } from './peer.store.js';
import { planMembers, planWorkloads } from './plan.js';
import type { MembershipGoal, PeerView } from './steps.js';
import { upgradePathOf } from './upgrade-path.js';

/** Reconciles, for one pass, the peers of a cluster whose provider has member hooks. */
export class MembershipReconciler {
  private readonly stepRunner: MemberStepRunner;

  constructor(
    private readonly record: ClusterRecord,
    private readonly hooks: MemberHooks,
    private readonly runner: HookRunner,
    private readonly store: PeerStore,
    private readonly sessions: EtcdSessionPool,
    private readonly crossing?: ContextCrossing,
  ) {
    this.stepRunner = new MemberStepRunner(record, hooks, runner, store, sessions, crossing);
  }

  /** Why a member step is needed, one line each. Makes no call to etcd. */
  async differences(): Promise<string[]> {
    const peers = await this.store.list(this.record);
    const goal = this.goalFor(peers);
    return differencesIn(await this.view(peers, goal, false), goal, this.record);
  }

  /** Takes one step towards the spec. Done when no step is left and every member is healthy. */
  async step(): Promise<HookResult> {
    const peers = await this.store.list(this.record);
    const goal = this.goalFor(peers);
    noteProgress(this.record, { settledVersion: goal.upgradePath.settledVersion });
    const views = await this.view(peers, goal, true);
    const workloadStep = planWorkloads(views, peers.length > 0);
    if (workloadStep) return this.stepRunner.take(workloadStep, peers, goal.upgradePath);
    const observation = await this.sessions.observe(this.record);
    return this.stepRunner.take(planMembers(goal, views, observation), peers, goal.upgradePath, observation);
  }

  /** During a live move, this takes the place of the provider's update hooks. */
  async shareAcross(): Promise<HookResult | undefined> {
    return this.crossing?.updateSharedObjects(await this.store.list(this.record));
  }

  /** Stores the peers that were found downstream, unless an earlier pass has. */
  async adopt(peers: Peer[]): Promise<void> {
    if ((await this.store.list(this.record)).length === 0) await this.store.add(this.record, peers);
  }

  /** Removes one peer's objects. The member is not removed from etcd, since the whole cluster is being deleted. */
  async dismantle(): Promise<HookResult> {
    const peer = (await this.store.list(this.record)).findLast(({ state }) => state !== 'Gone');
    return peer ? this.stepRunner.deleteWorkload(peer) : done;
  }

  private goalFor(peers: Peer[]): MembershipGoal {
    const { progress, context } = this.record;
    const spec = this.crossing?.homeSpec ?? this.record.spec;
    const move = this.crossing && { ...this.crossing.parts.other.aim, placement: context ?? '' };
    const upgradePath = upgradePathOf(spec, peers, progress.members, orderOf(this.record).clearedVersion);
    const replacesByItself = maintenancePolicyOf(spec).replaceAfterMs !== undefined;
    return { size: spec.size ?? 0, upgradePath, move, replacesByItself };
  }

  private view(peers: Peer[], goal: MembershipGoal, fresh: boolean): Promise<PeerView[]> {
    const { record, hooks, runner, crossing } = this;
    return viewPeers({ record, hooks, runner, crossing }, peers, goal.upgradePath, fresh);
  }
}
