import type { MemberClient } from '../../../clients/etcd/member-client.js';
import type { Observation } from '../../../clients/etcd/survey.js';
import { isRefusal } from '../../../clients/kube/errors.js';
import { messageOf } from '../../../lib/errors.js';
import { sentence } from '../../../lib/words.js';
import type { EtcdSessionPool } from '../../access/etcd-session-pool.js';
import { blocked, done, wait, type HookResult } from '../../contract/hook-result.js';
import { memberOf, type Peer, type Workload } from '../../contract/peer.js';
import type { MemberHooks } from '../../contract/provider.js';
import type { ClusterRecord } from '../../inventory/clusters/cluster.entity.js';
import type { ContextCrossing } from '../context-crossing.js';
import type { HookRunner } from '../hook-runner.js';
import { noteProgress, noteSteady } from '../orders.js';
import { takeMoveStep } from './move-steps.js';
import { initialClusterFor, newPeers } from './new-peers.js';
import type { PeerStore } from './peer.store.js';
import type { FinishStep, MoveStep, PeerView, Step } from './steps.js';
import { specForNewPeer, type UpgradePath } from './upgrade-path.js';
import { applyWorkload, growVolume, removeWorkload } from './workloads.js';

const MEMBER_HOOKS = {
  AddMember: { hook: 'addMember', doing: 'Adding' },
  Restart: { hook: 'updateMember', doing: 'Restarting' },
  RemoveMember: { hook: 'removeMember', doing: 'Removing' },
} as const;

/** A step was taken. The next pass observes again before it takes another step. */
function stepped(reason: string, message: string): HookResult {
  return wait(reason, message, 0);
}

/** Carries out the step that the planner has chosen. */
export class MemberStepRunner {
  private readonly size: number;

  constructor(
    private readonly record: ClusterRecord,
    private readonly hooks: MemberHooks,
    private readonly runner: HookRunner,
    private readonly store: PeerStore,
    private readonly sessions: EtcdSessionPool,
    private readonly crossing?: ContextCrossing,
  ) {
    this.size = record.spec.size ?? 0;
  }

  async take(step: Step, peers: Peer[], upgradePath: UpgradePath, observation?: Observation): Promise<HookResult> {
    switch (step.action) {
      case 'Finish':
        return this.finish(step, peers);
      case 'Requeue':
        noteProgress(this.record, { wanted: step.wanted });
        return step.requeue;
      case 'RecordVersion':
        noteProgress(this.record, { settledVersion: step.version, begunVersion: undefined });
        return stepped('VersionReached', `Every member runs ${step.version}`);
      case 'GrowVolume':
        return this.growVolume(step.peer, peers);
      case 'FoundCluster':
        return this.addPeers(peers, upgradePath, this.size, 'New');
      case 'CreatePeer':
        return this.addPeers(peers, upgradePath, 1, 'Existing');
      case 'ApplyWorkload':
        return this.applyWorkload(step.peer);
      case 'DeleteWorkload':
        return this.deleteWorkload(step.peer);
      case 'AddMember':
        return this.addMember(step.peer, peers, observation);
      case 'Restart':
      case 'RemoveMember':
        return this.callMemberHook(MEMBER_HOOKS[step.action], step.peer, observation);
      case 'RecordLearner': {
        const { peer, memberId } = step;
        const changes = { memberId, initialCluster: initialClusterFor(peers, observation?.members ?? []) };
        return this.note(peer, changes, 'MemberAdded', `Added ${peer.name} to etcd as learner ${memberId}`);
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
        return this.markLeaving(step.peer, step.retirement ?? step.peer.retirement);
      case 'MarkStaying':
        return this.note(step.peer, { state: step.state }, 'PeerStaying', `${step.peer.name} will stay after all`);
      case 'Advance':
        return this.advance(step.peer);
      case 'RecordRemoved':
        return this.note(step.peer, { state: 'Removed' }, 'MemberRemoved', `Removed ${step.peer.name} from etcd`);
      default:
        return this.takeMoveStep(step, peers, observation);
    }
  }

  private takeMoveStep(step: MoveStep, peers: Peer[], observation: Observation | undefined): Promise<HookResult> {
    const { crossing } = this;
    if (!crossing || !observation) throw new Error(`${step.action} was planned outside a move`);
    const leader = (): MemberClient => this.leaderIn(observation);
    return takeMoveStep(step, { crossing, peers, observation, leader, note: this.note.bind(this) });
  }

  private markLeaving(peer: Peer, retirement: Peer['retirement']): Promise<HookResult> {
    const usual = this.crossing
      ? `since the cluster is to be in context ${this.crossing.homeSpec.context}`
      : `to reach size ${this.size}`;
    const message = `${peer.name} will leave, ${retirement ? 'to be replaced' : usual}`;
    return this.note(peer, { state: 'Leaving', retirement }, 'PeerLeaving', message);
  }

  private async addMember(peer: Peer, peers: Peer[], observation: Observation | undefined): Promise<HookResult> {
    const isPromotion = peer.bridge && memberOf(peer, observation?.members ?? []);
    const proof = isPromotion && (await this.crossing?.checkReachable(peer, peers, observation?.clusterId));
    return proof && proof.outcome !== 'done' ? proof : this.callMemberHook(MEMBER_HOOKS.AddMember, peer, observation);
  }

  private runnerOf({ context }: Peer): HookRunner {
    return this.crossing?.runnerIn(context) ?? this.runner;
  }

  private async note(peer: Peer, changes: Partial<Peer>, reason: string, message: string): Promise<HookResult> {
    await this.store.update(this.record, peer, changes, reason, message);
    return stepped(reason, message);
  }

  private async addPeers(
    peers: Peer[],
    upgradePath: UpgradePath,
    amount: number,
    bootstrap: Peer['bootstrap'],
  ): Promise<HookResult> {
    const spec = specForNewPeer(upgradePath, peers);
    const added = newPeers(this.hooks, { ...this.runner.cluster, spec }, peers, amount, bootstrap);
    await this.store.add(this.record, added);
    return stepped('AddingPeer', `Adding ${added.map(({ name }) => name).join(', ')}`);
  }

  private async finish({ requeue, wanted }: FinishStep, peers: Peer[]): Promise<HookResult> {
    for (const peer of peers.filter(({ state }) => state === 'Joined')) {
      const result = await this.runner.run('confirmMember', async (scope) => this.hooks.confirmMember?.(scope, peer));
      if (result && result.outcome !== 'done') return result;
    }
    noteSteady(this.record, wanted);
    return requeue ?? done;
  }

  private advance(peer: PeerView): Promise<HookResult> {
    const { version } = peer.target;
    if (version !== peer.spec.version && version !== this.record.progress.members?.settledVersion)
      noteProgress(this.record, { begunVersion: version });
    return this.note(peer, { spec: peer.target }, 'PeerUpdating', `${peer.name} is next to take the new spec`);
  }

  private async growVolume(peer: Peer, peers: Peer[]): Promise<HookResult> {
    const { storage } = this.record.spec;
    const workload = await this.workloadOf(peer);
    try {
      await this.runner.run(`growing ${peer.name}`, ({ objects }) => growVolume(objects, workload, storage?.size ?? 0));
    } catch (error) {
      const { cause } = error as Error;
      if (!isRefusal(cause)) throw error;
      const remedy = 'Set spec.storage.size back, or replace each member: its successor gets the new size';
      const message = `The volume of ${peer.name} cannot grow. ${sentence(messageOf(cause))} ${remedy}`;
      return this.finish({ action: 'Finish', requeue: blocked('VolumeNotExpandable', message) }, peers);
    }
    const message = `Asked for the volume of ${peer.name} to grow to ${storage?.size}`;
    return this.note(peer, { spec: { ...peer.spec, storage } }, 'VolumeGrowing', message);
  }

  private async applyWorkload(peer: PeerView): Promise<HookResult> {
    const workload = await this.workloadOf(peer);
    try {
      await this.runnerOf(peer).run(`applying ${peer.name}`, ({ objects }) => applyWorkload(objects, peer, workload));
    } catch (error) {
      // A spec that Kubernetes refuses can never take effect, so the peer need not wait its turn for a newer spec.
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

  async deleteWorkload(peer: Peer): Promise<HookResult> {
    if (this.crossing?.isLost(peer.context))
      return this.note(peer, { state: 'Gone' }, 'PeerRemoved', `Gave up peer ${peer.name}, with its context`);
    const workload = await this.workloadOf(peer);
    const state = await this.runnerOf(peer).run(`removing ${peer.name}`, ({ objects }) =>
      removeWorkload(objects, peer, workload),
    );
    if (state === 'Going') return wait('RemovingPeer', `Waiting for the pod and objects of ${peer.name} to go`, 1000);
    const kept = state === 'VolumeKept' ? `, and kept its claim ${workload.volume.object.metadata.name}` : '';
    return this.note(peer, { state: 'Gone' }, 'PeerRemoved', `Removed peer ${peer.name}${kept}`);
  }

  private workloadOf(peer: Peer): Promise<Workload> {
    return this.runnerOf(peer).run('makeWorkload', (scope) => this.hooks.makeWorkload(scope, peer));
  }

  private async callMemberHook(
    { hook, doing }: (typeof MEMBER_HOOKS)[keyof typeof MEMBER_HOOKS],
    peer: Peer,
    observation: Observation | undefined,
  ): Promise<HookResult> {
    if (!observation) throw new Error(`${hook} was planned without a look at etcd`);
    const leader = (): MemberClient => this.leaderIn(observation);
    const clientOf = (memberId: string): MemberClient | undefined =>
      this.sessions.memberClient(this.record.uid, memberId);
    // A member can be removed from etcd while its context is away.
    const runner = hook === 'removeMember' ? this.runner : this.runnerOf(peer);
    const result = await runner.run(hook, (scope) =>
      this.hooks[hook](Object.assign(scope, { observation, leader, clientOf }), peer),
    );
    return result.outcome === 'done' ? stepped(`${doing}Member`, `${doing} ${peer.name}`) : result;
  }

  private leaderIn({ members }: Observation): MemberClient {
    // A leader with the alarm CORRUPT is unhealthy, but must still hand over. A deposed leader has an older term.
    const [member] = members
      .filter(({ role }) => role === 'Leader')
      .sort((a, b) => (b.raftTerm ?? 0) - (a.raftTerm ?? 0));
    const client = member && this.sessions.memberClient(this.record.uid, member.id);
    if (!client) throw new Error('the leader cannot be reached');
    return client;
  }
}
