// A stand-in for two contexts and one etcd, on which the real planner and step executor move members. Each step is judged by what is there.
import assert from 'node:assert';
import type { MemberStatus } from '../../src/api/cluster-status.js';
import { quorumOf } from '../../src/clients/etcd/quorum.js';
import type { Observation } from '../../src/clients/etcd/survey.js';
import type { Peer } from '../../src/core/contract/peer.js';
import { planMembers, planWorkloads } from '../../src/providers/native/membership/plan.js';
import { needsWorkload, type PeerView, type Step } from '../../src/providers/native/membership/steps.js';
import { SimulatedProvider, type Downstream } from './provider.js';

interface Machine {
  peer: Peer;
  member?: { url: string; learner: boolean };
  /** `behindNat`: the pod started with a certificate for its outside address, and accepts peers through NAT. */
  pod?: { behindNat: boolean; downFor: number };
}

export class MoveWorld {
  readonly hub: SimulatedProvider;
  private readonly byPeer = new Map<Peer, Machine>();
  isCut = false;
  leader = 'p0';
  /** The steps that have been taken since the voters became split evenly. Empty while they are not. */
  evenFor: Step['action'][] = [];
  readonly taken = new Set<string>();

  constructor(readonly size: number) {
    const spec = { provider: 'native', deletionPolicy: 'Delete', paused: false, size, version: '3.6.18' } as const;
    this.hub = new SimulatedProvider(spec, this.downstream());
    this.hub.contexts = ['east', 'west'];
    this.hub.aim = { home: 'west', network: { type: 'NodePort' } };
    for (let ordinal = 0; ordinal < size; ordinal += 1) {
      const name = `p${ordinal}`;
      const place = { placementId: 'east', context: 'east', name, ordinal, peerUrl: name, clientUrl: name, spec };
      const history = {
        state: 'Joined',
        bootstrap: 'New',
        memberId: (ordinal + 1).toString(16),
        provisioned: true,
      } as const;
      const peer = { ...place, ...history, initialCluster: [], retirement: null, bridge: null, podDefaults: {} };
      this.hub.peers.push(peer);
      this.byPeer.set(peer, { peer, member: { url: name, learner: false }, pod: { behindNat: false, downFor: 0 } });
    }
  }

  get move(): SimulatedProvider['aim'] {
    return this.hub.aim;
  }

  get machines(): Machine[] {
    for (const peer of this.hub.peers.slice(this.byPeer.size)) this.byPeer.set(peer, { peer });
    return [...this.byPeer.values()];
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
  async pass(lost = false): Promise<Step> {
    const views = this.machines.filter(({ peer }) => peer.state !== 'Gone').map((machine) => this.view(machine));
    const [{ goal }, observation, wasEven] = [this.hub, this.observe(), this.isEven];
    const step = planWorkloads(goal, views, true) ?? planMembers(goal, views, observation);
    this.taken.add(step.action);
    if (step.action === 'Land') assert.equal(this.hub.home, this.move!.home);
    await this.hub.take(step, goal, observation, lost);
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
      return {
        id: (peer.ordinal + 1).toString(16),
        name: peer.name,
        role,
        healthy,
        peerURLs: [member!.url],
        clientURLs: [],
        alarms: [],
      };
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

  private downstream(): Downstream {
    const machineOf = (name: string) => this.machines.find(({ peer }) => peer.name === name)!;
    const othersOf = (machine: Machine) => this.voters.filter((voter) => voter !== machine);
    const spareOf = (machine: Machine) => othersOf(machine).filter((voter) => this.serving.includes(voter)).length;
    return {
      hasClaim: () => true,
      makeClaim: () => undefined,
      dropClaim: (name) => assert(!machineOf(name).member, 'deletes the volume of a member'),
      applyStatefulSet: ({ name, bridge }) => (machineOf(name).pod ??= { behindNat: Boolean(bridge), downFor: 2 }),
      deleteStatefulSet: (name) => assert(!machineOf(name).member, 'stops a member'),
      updateMember: ({ name, bridge }) => {
        const [machine, { length }] = [machineOf(name), this.voters];
        assert(
          length < 3 || spareOf(machine) >= quorumOf(length) || machine.pod!.downFor > 0,
          'a restart loses quorum',
        );
        machine.pod = { behindNat: Boolean(bridge), downFor: 2 };
      },
      addMember: ({ name, bridge, peerUrl }) => {
        const machine = machineOf(name);
        assert(!this.members.some((other) => other !== machine && other.member!.learner), 'adds a second learner');
        assert(!machine.member || this.serving.includes(machine), 'promotes a member that is cut off');
        machine.member = { url: bridge?.url ?? peerUrl, learner: !machine.member };
      },
      removeMember: ({ name }) => {
        const machine = machineOf(name);
        const [{ learner }, { length }] = [machine.member!, othersOf(machine)];
        assert(learner || spareOf(machine) >= quorumOf(length), 'a removal loses quorum');
        assert(learner || this.move?.returning || length >= this.size, 'shrinks below its size');
        machine.member = undefined;
      },
      callLeader: (method, { ID, targetID, peerURLs }) => {
        const machine = this.machines[Number(ID ?? targetID) - 1]!;
        if (method.endsWith('MoveLeader')) this.leader = machine.peer.name;
        else machine.member!.url = peerURLs[0];
      },
    };
  }
}
