// A stand-in for two contexts and one etcd, on which the real planner moves members. Each step is judged by what is there.
import assert from 'node:assert';
import { quorumOf } from '../../src/clients/etcd/quorum.js';
import type { Observation } from '../../src/clients/etcd/survey.js';
import type { Peer } from '../../src/core/contract/peer.js';
import { upgradePathOf } from '../../src/core/engine/membership/upgrade-path.js';
import { planMembers, planWorkloads } from '../../src/core/engine/membership/plan.js';
import {
  needsWorkload,
  type MembershipGoal,
  type PeerView,
  type Step,
} from '../../src/core/engine/membership/steps.js';
import type { MemberStatus } from '../../src/api/cluster-status.js';
import type { ClusterSpec } from '../../src/api/cluster.js';

const NETWORK = { type: 'NodePort' } as const;

interface Machine {
  peer: Peer;
  member?: { url: string; learner: boolean };
  /** `behindNat`: the pod started with a certificate for its outside address, and accepts peers through NAT. */
  pod?: { behindNat: boolean; downFor: number };
}

export class MoveWorld {
  readonly machines: Machine[] = [];
  move?: MembershipGoal['move'] = { home: 'west', placement: 'east', network: NETWORK };
  isCut = false;
  leader = 'p0';
  /** The steps that have been taken since the voters became split evenly. Empty while they are not. */
  evenFor: Step['action'][] = [];
  readonly taken = new Set<string>();
  private readonly spec: ClusterSpec;

  constructor(readonly size: number) {
    this.spec = { provider: 'native', deletionPolicy: 'Delete', paused: false, size, version: '3.6.18' };
    for (let added = 0; added < size; added += 1) {
      const machine = this.addPeer('east');
      Object.assign(machine.peer, { state: 'Joined', memberId: machine.peer.name, provisioned: true });
      machine.member = { url: machine.peer.peerUrl, learner: false };
      machine.pod = { behindNat: false, downFor: 0 };
    }
  }

  get members(): Machine[] {
    return this.machines.filter(({ member }) => member);
  }

  get voters(): Machine[] {
    return this.members.filter(({ member }) => !member!.learner);
  }

  get isEven(): boolean {
    return 2 * this.voters.filter(({ peer }) => peer.context === 'east').length === this.voters.length;
  }

  /** The members that run, and are on the side of a quorum. */
  get serving(): Machine[] {
    const running = this.members.filter(({ pod }) => pod?.downFor === 0);
    const sides = this.isCut
      ? ['east', 'west'].map((side) => running.filter(({ peer }) => peer.context === side))
      : [running];
    return (
      sides.find((side) => side.filter(({ member }) => !member!.learner).length >= quorumOf(this.voters.length)) ?? []
    );
  }

  tick(): void {
    for (const { pod } of this.machines) if (pod && pod.downFor > 0) pod.downFor -= 1;
    const able = this.serving.filter(({ member }) => !member!.learner).map(({ peer }) => peer.name);
    if (!able.includes(this.leader)) this.leader = able[0] ?? '';
  }

  /** With `lost`, the step's call fails. */
  pass(lost = false): Step {
    const views = this.machines.filter(({ peer }) => peer.state !== 'Gone').map((machine) => this.view(machine));
    const upgradePath = upgradePathOf(this.spec, views, { settledVersion: this.spec.version });
    const goal = { size: this.size, upgradePath, replacesByItself: true, move: this.move };
    const step = planWorkloads(views, true) ?? planMembers(goal, views, this.observe());
    this.taken.add(step.action);
    if (lost) return step;
    const wasEven = this.isEven;
    this.take(step);
    this.evenFor = wasEven && this.isEven ? [...this.evenFor, step.action] : [];
    this.checkReach();
    return step;
  }

  private view(machine: Machine): PeerView {
    const { peer } = machine;
    const pod = needsWorkload(peer) ? machine.pod : undefined;
    return {
      ...peer,
      target: peer.spec,
      behind: false,
      drift: [],
      volumeLost: false,
      pod: pod && {
        outdated: pod.behindNat !== Boolean(peer.bridge),
        running: pod.downFor === 0,
        ready: this.serving.includes(machine),
        restarted: false,
        failed: false,
        state: '',
      },
    };
  }

  private observe(): Observation {
    const { serving } = this;
    const members = this.members.map((machine): MemberStatus => {
      const { peer, member } = machine;
      const healthy = serving.includes(machine);
      const role = member!.learner
        ? 'Learner'
        : !healthy
          ? 'Unknown'
          : peer.name === this.leader
            ? 'Leader'
            : 'Follower';
      return { id: peer.name, name: peer.name, role, healthy, peerURLs: [member!.url], clientURLs: [], alarms: [] };
    });
    return { health: serving.length > 0 ? 'Degraded' : 'Unavailable', reason: 'Healthy', message: '', members };
  }

  /** Every member must be able to dial every other. */
  private checkReach(): void {
    const isSpread = new Set(this.members.map(({ peer }) => peer.context)).size > 1;
    for (const { peer, member, pod } of this.members) {
      const isOutside = member!.url !== peer.peerUrl;
      assert(isOutside || !isSpread, `${peer.name} has an address that the other context cannot dial`);
      assert(!isOutside || (pod?.behindNat ?? peer.bridge), `${peer.name} is dialled through NAT, and refuses that`);
    }
  }

  private take(step: Step): void {
    if (step.action === 'CreatePeer') this.addPeer(this.move?.home ?? this.voters[0]!.peer.context);
    if (step.action === 'TurnPlacement') this.move!.placement = this.move!.placement === 'east' ? 'west' : 'east';
    if (step.action === 'Land') {
      assert.equal(this.move!.placement, this.move!.home);
      this.move = undefined;
    }
    if (!('peer' in step)) return;
    const machine = this.machines.find(({ peer }) => peer.name === step.peer.name)!;
    const { peer } = machine;
    const others = this.voters.filter((voter) => voter !== machine);
    const spare = others.filter((voter) => this.serving.includes(voter)).length;
    switch (step.action) {
      case 'OpenBridge':
        peer.bridge = { url: `outside ${peer.name}`, network: NETWORK };
        break;
      case 'CloseBridge':
        peer.bridge = null;
        break;
      case 'Readdress':
        machine.member!.url = step.url;
        break;
      case 'HandOver':
        this.leader = peer.name;
        break;
      case 'ApplyWorkload':
        peer.provisioned = true;
        machine.pod ??= { behindNat: Boolean(peer.bridge), downFor: 2 };
        break;
      case 'Restart':
        assert(
          this.voters.length < 3 || spare >= quorumOf(this.voters.length) || machine.pod!.downFor > 0,
          'a restart loses quorum',
        );
        machine.pod = { behindNat: Boolean(peer.bridge), downFor: 2 };
        break;
      case 'AddMember':
        assert(
          this.members.every((other) => other === machine || !other.member!.learner),
          'adds a second learner',
        );
        assert(!machine.member || this.serving.includes(machine), 'promotes a member that is cut off');
        machine.member = { url: peer.bridge?.url ?? peer.peerUrl, learner: !machine.member };
        break;
      case 'RemoveMember':
        assert(machine.member!.learner || spare >= quorumOf(others.length), 'a removal loses quorum');
        assert(machine.member!.learner || this.move?.returning || others.length >= this.size, 'shrinks below its size');
        machine.member = undefined;
        break;
      case 'DeleteWorkload':
        assert(!machine.member, 'deletes the volume of a member');
        peer.state = 'Gone';
        break;
      case 'RecordLearner':
        peer.memberId = step.memberId;
        break;
      case 'MarkLeaving':
        peer.state = 'Leaving';
        break;
      case 'RecordRemoved':
        peer.state = 'Removed';
        break;
      case 'RecordJoined':
      case 'MarkStaying':
        peer.state = 'Joined';
        break;
      default:
        assert.fail(`${step.action} has no place in a move`);
    }
  }

  private addPeer(context: string): Machine {
    const ordinal = this.machines.length;
    const name = `p${ordinal}`;
    const fresh = {
      state: 'Joining',
      bootstrap: 'Existing',
      memberId: null,
      provisioned: false,
      retirement: null,
    } as const;
    const peer = {
      ...fresh,
      name,
      ordinal,
      context,
      peerUrl: name,
      clientUrl: name,
      spec: this.spec,
      initialCluster: [],
      bridge: null,
    };
    this.machines.push({ peer });
    return this.machines.at(-1)!;
  }
}
