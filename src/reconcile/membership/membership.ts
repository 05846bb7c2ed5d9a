import type { ClusterRecord } from '../../clusters/cluster.entity.js';
import type { MemberClient } from '../../etcd/member-client.js';
import type { Observation } from '../../etcd/survey.js';
import type { EtcdSessions } from '../../health/etcd-sessions.js';
import { isRefusal } from '../../kube/errors.js';
import { done, wait, type HookResult } from '../../providers/hook-result.js';
import type { Peer, Workload } from '../../providers/peer.js';
import type { MemberHooks } from '../../providers/provider.js';
import { sameJson } from '../../support/json.js';
import { count } from '../../support/words.js';
import type { HookRunner } from '../hook-runner.js';
import { newPeers } from './new-peers.js';
import type { PeerStore } from './peer-store.js';
import { planMembers, planWorkloads } from './plan.js';
import type { PeerView, Step } from './steps.js';
import { applyWorkload, removeWorkload, viewPeer } from './workloads.js';

const MEMBER_HOOKS = {
  AddMember: { hook: 'addMember', doing: 'Adding' },
  Restart: { hook: 'updateMember', doing: 'Restarting' },
  RemoveMember: { hook: 'removeMember', doing: 'Removing' },
} as const;

/** A step was taken. The next pass looks again before it takes another. */
function stepped(reason: string, message: string): HookResult {
  return wait(reason, message, 0);
}

/** One pass's dealings with the peers of a cluster whose provider has member hooks. */
export class Membership {
  private readonly size: number;

  constructor(
    private readonly record: ClusterRecord,
    private readonly hooks: MemberHooks,
    private readonly runner: HookRunner,
    private readonly store: PeerStore,
    private readonly sessions: EtcdSessions,
  ) {
    this.size = record.spec.size ?? 0;
  }

  /** Why a member step is needed, one line each. Asks etcd nothing. */
  async differences(): Promise<string[]> {
    const views = await this.view(await this.store.list(this.record), false);
    return [
      ...(views.length === this.size
        ? []
        : [`there are ${count(views.length, 'peer')}, and the spec asks for ${this.size}`]),
      ...views.flatMap(({ name, state, drift, volumeLost, behind, pod }) => [
        ...(state === 'Joined' ? [] : [`${name} is ${state.toLowerCase()}`]),
        ...drift,
        ...(volumeLost ? [`the volume claim of ${name} is gone`] : []),
        ...(behind || pod?.outdated ? [`the pod of ${name} is out of date`] : []),
      ]),
    ];
  }

  /** Takes one step towards the spec. Done when none is left and every member is healthy. */
  async step(): Promise<HookResult> {
    const peers = await this.store.list(this.record);
    const views = await this.view(peers, true);
    const workloadStep = planWorkloads(views, peers.length > 0);
    if (workloadStep) return this.take(workloadStep, peers);
    const observation = await this.sessions.observe(this.record);
    return this.take(planMembers(this.size, views, observation), peers, observation);
  }

  /** Stores the peers that were found downstream, unless an earlier pass has. */
  async adopt(peers: Peer[]): Promise<void> {
    if ((await this.store.list(this.record)).length === 0) await this.store.add(this.record, peers);
  }

  /** Removes one peer's objects. etcd is told nothing: the whole cluster is going. */
  async dismantle(): Promise<HookResult> {
    const peer = (await this.store.list(this.record)).findLast(({ state }) => state !== 'Gone');
    return peer ? this.deleteWorkload(peer) : done;
  }

  private workloadOf(peer: Peer): Promise<Workload> {
    return this.runner.run('makeWorkload', (scope) => this.hooks.makeWorkload(scope, peer));
  }

  private async view(peers: Peer[], fresh: boolean): Promise<PeerView[]> {
    const views: PeerView[] = [];
    for (const peer of peers.filter(({ state }) => state !== 'Gone')) {
      const workload = await this.workloadOf(peer);
      const { spec } = this.record;
      const target = sameJson(peer.spec, spec) ? workload : await this.workloadOf({ ...peer, spec });
      const seen = await this.runner.run(`looking at ${peer.name}`, ({ objects }) =>
        viewPeer(objects, peer, workload, fresh),
      );
      views.push({ ...seen, behind: target.pod.revision !== workload.pod.revision });
    }
    return views;
  }

  private async take(step: Step, peers: Peer[], observation?: Observation): Promise<HookResult> {
    switch (step.action) {
      case 'Finish':
        return done;
      case 'Hold':
        return step.holdup;
      case 'FoundCluster':
        return this.addPeers(peers, this.size, 'New');
      case 'CreatePeer':
        return this.addPeers(peers, 1, 'Existing');
      case 'ApplyWorkload':
        return this.applyWorkload(step.peer);
      case 'DeleteWorkload':
        return this.deleteWorkload(step.peer);
      case 'AddMember':
      case 'Restart':
      case 'RemoveMember':
        return this.callMemberHook(MEMBER_HOOKS[step.action], step.peer, observation);
      case 'RecordLearner': {
        const { peer, memberId } = step;
        return this.note(peer, { memberId }, 'MemberAdded', `Added ${peer.name} to etcd as learner ${memberId}`);
      }
      case 'RecordJoined': {
        const { peer, memberId } = step;
        const reason = peer.bootstrap === 'New' || peer.state === 'Joined' ? 'MemberJoined' : 'MemberPromoted';
        return this.note(
          peer,
          { state: 'Joined', memberId },
          reason,
          `${peer.name} is a voting member, with ID ${memberId}`,
        );
      }
      case 'MarkLeaving':
        return this.note(
          step.peer,
          { state: 'Leaving' },
          'PeerLeaving',
          `${step.peer.name} will leave, to reach size ${this.size}`,
        );
      case 'MarkStaying':
        return this.note(step.peer, { state: 'Joined' }, 'PeerStaying', `${step.peer.name} will stay after all`);
      case 'Advance':
        return this.advance(step.peer);
      case 'RecordRemoved':
        return this.note(step.peer, { state: 'Removed' }, 'MemberRemoved', `Removed ${step.peer.name} from etcd`);
    }
  }

  private async note(peer: Peer, changes: Partial<Peer>, reason: string, message: string): Promise<HookResult> {
    await this.store.update(this.record, peer, changes, reason, message);
    return stepped(reason, message);
  }

  private async addPeers(peers: Peer[], amount: number, bootstrap: Peer['bootstrap']): Promise<HookResult> {
    const added = newPeers(this.hooks, this.runner.cluster, peers, amount, bootstrap);
    await this.store.add(this.record, added);
    return stepped('AddingPeer', `Adding ${added.map(({ name }) => name).join(', ')}`);
  }

  private advance(peer: Peer): Promise<HookResult> {
    return this.note(peer, { spec: this.record.spec }, 'PeerUpdating', `${peer.name} is next to take the new spec`);
  }

  private async applyWorkload(peer: PeerView): Promise<HookResult> {
    const workload = await this.workloadOf(peer);
    try {
      await this.runner.run(`applying ${peer.name}`, ({ objects }) => applyWorkload(objects, peer, workload));
    } catch (error) {
      // A spec that Kubernetes refuses can never take effect, so the peer need not wait its turn for a newer one.
      if (peer.behind && isRefusal((error as Error).cause)) return this.advance(peer);
      throw error;
    }
    if (peer.provisioned) return stepped('ApplyingWorkload', `Bringing the objects of ${peer.name} up to date`);
    return this.note(
      peer,
      { provisioned: true },
      'PeerCreated',
      `Created peer ${peer.name} (bootstrap: ${peer.bootstrap})`,
    );
  }

  private async deleteWorkload(peer: Peer): Promise<HookResult> {
    const workload = await this.workloadOf(peer);
    const gone = await this.runner.run(`removing ${peer.name}`, ({ objects }) => removeWorkload(objects, workload));
    if (!gone) return wait('RemovingPeer', `Waiting for the pod and objects of ${peer.name} to go`, 1000);
    return this.note(peer, { state: 'Gone' }, 'PeerRemoved', `Removed peer ${peer.name}`);
  }

  private async callMemberHook(
    { hook, doing }: (typeof MEMBER_HOOKS)[keyof typeof MEMBER_HOOKS],
    peer: Peer,
    observation: Observation | undefined,
  ): Promise<HookResult> {
    if (!observation) throw new Error(`${hook} was planned without a look at etcd`);
    const leader = (): MemberClient => {
      const member = observation.members.find(({ role, healthy }) => role === 'Leader' && healthy);
      const client = member && this.sessions.memberClient(this.record.uid, member.id);
      if (!client) throw new Error('the leader cannot be reached');
      return client;
    };
    const result = await this.runner.run(hook, (scope) =>
      this.hooks[hook](Object.assign(scope, { observation, leader }), peer),
    );
    return result.outcome === 'done' ? stepped(`${doing}Member`, `${doing} ${peer.name}`) : result;
  }
}
