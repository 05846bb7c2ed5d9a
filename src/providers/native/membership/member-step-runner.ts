import type { MemberClient } from '../../../clients/etcd/member-client.js';
import type { Observation } from '../../../clients/etcd/survey.js';
import { isRefusal } from '../../../clients/kube/errors.js';
import { blocked, done, firstRequeue, type HookResult } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { HookScope } from '../../../core/contract/scope.js';
import { findScope, requireScope } from '../../../core/contract/siblings.js';
import { messageOf } from '../../../lib/errors.js';
import { sentence } from '../../../lib/words.js';
import { memberOf, type MemberHooks, type MemberScope } from '../../operator-kit/member-hooks.js';
import { BridgeStepRunner } from './bridge-steps.js';
import { deletePeer, initialClusterFor, newPeers, notePeer, stepped } from './peer-changes.js';
import { foundingPlacementOf, specAt } from './placements.js';
import { explainedRequeue, POD_REFUSED } from './pod-delays.js';
import { totalVotersOf, type FinishStep, type MembershipGoal, type PeerView, type Step } from './steps.js';
import { specForNewPeer } from './upgrade-path.js';
import { applyWorkload, growVolume } from './workloads.js';

const MEMBER_HOOKS = {
  AddMember: { hook: 'addMember', doing: 'Adding' },
  Restart: { hook: 'updateMember', doing: 'Restarting' },
  RemoveMember: { hook: 'removeMember', doing: 'Removing' },
} as const;

/** Carries out the step that the planner has chosen for these peers and this goal. */
export class MemberStepRunner {
  constructor(
    private readonly hooks: MemberHooks,
    private readonly scope: HookScope,
    private readonly peers: Peer[],
    private readonly goal: MembershipGoal,
  ) {}

  async take(step: Step, observation?: Observation): Promise<HookResult> {
    const { hooks, scope, peers } = this;
    // A hook that has outlived its deadline no longer has the cluster to itself.
    scope.signal.throwIfAborted();
    switch (step.action) {
      case 'Finish':
        return this.finish(step);
      case 'Requeue': {
        const requeue = step.awaited ? await explainedRequeue(hooks, scope, step.requeue, step.awaited) : step.requeue;
        scope.noteProgress({ wanted: step.wanted, patienceMs: requeue.patienceMs });
        return requeue;
      }
      case 'RecordVersion':
        scope.noteProgress({ settledVersion: step.version, begunVersion: undefined });
        return stepped('VersionReached', `Every member runs ${step.version}`);
      case 'GrowVolume':
        return this.growVolume(step.peer);
      case 'FoundCluster':
        return this.found(foundingPlacementOf(scope));
      case 'CreatePeer':
        return this.addPeers(step.placementId, 1, 'Existing');
      case 'ApplyWorkload':
        return this.applyWorkload(step.peer);
      case 'DeleteWorkload':
        return (
          firstRequeue(await deletePeer(hooks, scope, step.peer)) ??
          stepped('PeerRemoved', `Removed peer ${step.peer.name}`)
        );
      case 'AddMember':
      case 'Restart':
      case 'RemoveMember':
        return this.callMemberHook(MEMBER_HOOKS[step.action], step.peer, observation);
      case 'RecordLearner': {
        const { peer, memberId } = step;
        const changes = { memberId, initialCluster: initialClusterFor(peers, observation?.members ?? []) };
        return notePeer(scope, peer, changes, 'MemberAdded', `Added ${peer.name} to etcd as learner ${memberId}`);
      }
      case 'RecordJoined': {
        const { peer, memberId } = step;
        const reason = peer.bootstrap === 'New' || peer.state === 'Joined' ? 'MemberJoined' : 'MemberPromoted';
        const message = `${peer.name} is a voting member, with ID ${memberId}`;
        return notePeer(scope, peer, { state: 'Joined', memberId }, reason, message);
      }
      case 'MarkLeaving':
        return this.markLeaving(step.peer, step.retirement ?? step.peer.retirement);
      case 'MarkStaying': {
        const { peer, state } = step;
        // During a move, only the planner retires a peer. Otherwise an operation has asked for it, and may take it back.
        const retirement = this.goal.move ? null : peer.retirement;
        return notePeer(scope, peer, { state, retirement }, 'PeerStaying', `${peer.name} will stay after all`);
      }
      case 'Advance':
        return this.advance(step.peer);
      case 'RecordRemoved':
        return notePeer(scope, step.peer, { state: 'Removed' }, 'MemberRemoved', `Removed ${step.peer.name} from etcd`);
      default:
        return this.bridges.take(step, () => memberScopeOf(scope, observation));
    }
  }

  private get bridges(): BridgeStepRunner {
    if (!this.hooks.bridge) throw new Error('the provider keeps its members in one context');
    return new BridgeStepRunner(this.hooks.bridge, this.scope, this.peers, this.goal);
  }

  private found(placementId: string): Promise<HookResult> {
    return this.addPeers(placementId, this.goal.voters.get(placementId) ?? 0, 'New');
  }

  private markLeaving(peer: Peer, retirement: Peer['retirement']): Promise<HookResult> {
    const { move, spread, voters } = this.goal;
    const size = spread ? `${voters.get(peer.placementId) ?? 0} in context ${peer.context}` : totalVotersOf(this.goal);
    const usual = move ? `since the cluster is to be in context ${move.home}` : `to reach size ${size}`;
    const message = `${peer.name} will leave, ${retirement ? 'to be replaced' : usual}`;
    return notePeer(this.scope, peer, { state: 'Leaving', retirement }, 'PeerLeaving', message);
  }

  private async addPeers(placementId: string, amount: number, bootstrap: Peer['bootstrap']): Promise<HookResult> {
    const scope = requireScope(this.scope, placementId);
    const spec = specAt(scope, specForNewPeer(this.goal.upgradePath, this.peers));
    const added = await newPeers(this.hooks, scope, { placementId, spec, bootstrap }, amount, this.peers);
    await this.scope.peers.add(added);
    return stepped('AddingPeer', `Adding ${added.map(({ name }) => name).join(', ')}`);
  }

  private async finish({ requeue, wanted }: FinishStep): Promise<HookResult> {
    const { hooks, scope } = this;
    for (const peer of this.peers.filter(({ state }) => state === 'Joined')) {
      const unconfirmed = firstRequeue(await hooks.confirmMember?.(requireScope(scope, peer.placementId), peer));
      if (unconfirmed) return unconfirmed;
    }
    const untidy = this.goal.spread && firstRequeue(await this.bridges.tidy());
    if (untidy) return untidy;
    scope.noteProgress({ steadyFor: scope.order.order ?? '', wanted });
    return requeue ?? done;
  }

  private async advance(peer: PeerView): Promise<HookResult> {
    const scope = findScope(this.scope, peer.placementId);
    const refusal = scope && (await this.hooks.refusalOfPod?.(scope, { ...peer, spec: peer.target }));
    if (refusal)
      return blocked(
        POD_REFUSED,
        `${peer.name} keeps its present spec, since Kubernetes would refuse its new pod: ${refusal}`,
      );
    const { version } = peer.target;
    if (version !== peer.spec.version && version !== this.scope.progress().settledVersion)
      this.scope.noteProgress({ begunVersion: version });
    return notePeer(
      this.scope,
      peer,
      { spec: peer.target },
      'PeerUpdating',
      `${peer.name} is next to take the new spec`,
    );
  }

  private async growVolume(peer: Peer): Promise<HookResult> {
    const scope = requireScope(this.scope, peer.placementId);
    const { storage } = scope.cluster.spec;
    try {
      await growVolume(scope.objects, await this.hooks.makeWorkload(scope, peer), storage?.size ?? 0);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const remedy = 'Set spec.storage.size back, or replace each member: its successor gets the new size';
      const message = `The volume of ${peer.name} cannot grow. ${sentence(messageOf(error))} ${remedy}`;
      return this.finish({ action: 'Finish', requeue: blocked('VolumeNotExpandable', message) });
    }
    const message = `Asked for the volume of ${peer.name} to grow to ${storage?.size}`;
    return notePeer(scope, peer, { spec: { ...peer.spec, storage } }, 'VolumeGrowing', message);
  }

  private async applyWorkload(peer: PeerView): Promise<HookResult> {
    const scope = requireScope(this.scope, peer.placementId);
    try {
      await applyWorkload(scope.objects, peer, await this.hooks.makeWorkload(scope, peer));
    } catch (error) {
      // A spec that Kubernetes refuses can never take effect, so the peer need not wait its turn for a newer spec.
      if (peer.behind && isRefusal(error)) return this.advance(peer);
      throw error;
    }
    if (peer.provisioned) return stepped('ApplyingWorkload', `Bringing the objects of ${peer.name} up to date`);
    const message = `Created peer ${peer.name} (bootstrap: ${peer.bootstrap})`;
    return notePeer(scope, peer, { provisioned: true }, 'PeerCreated', message);
  }

  private async callMemberHook(
    { hook, doing }: (typeof MEMBER_HOOKS)[keyof typeof MEMBER_HOOKS],
    peer: Peer,
    observation: Observation | undefined,
  ): Promise<HookResult> {
    const { hooks } = this;
    const home = memberScopeOf(this.scope, observation);
    const isPromotion = hook === 'addMember' && memberOf(peer, home.observation.members);
    const unreachable = isPromotion && peer.bridge && (await this.bridges.checkReachable(home, peer));
    if (unreachable) return unreachable;
    // A member can be removed from etcd while its context is away.
    const scope =
      hook === 'removeMember' ? home : memberScopeOf(requireScope(this.scope, peer.placementId), observation);
    return firstRequeue(await hooks[hook](scope, peer)) ?? stepped(`${doing}Member`, `${doing} ${peer.name}`);
  }
}

function memberScopeOf(scope: HookScope, observation: Observation | undefined): MemberScope {
  if (!observation) throw new Error('a step was planned without a look at etcd');
  const leader = (): MemberClient => {
    // A leader with the alarm CORRUPT is unhealthy, but must still hand over. A deposed leader has an older term.
    const [member] = observation.members
      .filter(({ role }) => role === 'Leader')
      .sort((a, b) => (b.raftTerm ?? 0) - (a.raftTerm ?? 0));
    const client = member && scope.clientOf(member.id);
    if (!client) throw new Error('the leader cannot be reached');
    return client;
  };
  return Object.assign(scope, { observation, leader });
}
