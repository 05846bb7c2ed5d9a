// Runs the real planner and the real step executor on the simulated world, and judges each by what is really there.
import assert from 'node:assert';
import type { ClusterSpec } from '../../src/api/cluster.js';
import type { OperationRequest } from '../../src/api/operation.js';
import { minorOf } from '../../src/api/etcd-releases.js';
import { compareVersions } from '../../src/api/version.js';
import { quorumOf } from '../../src/clients/etcd/quorum.js';
import type { Peer, Retirement } from '../../src/core/contract/peer.js';
import { planMembers, planWorkloads } from '../../src/providers/native/membership/plan.js';
import type { PeerView, Step } from '../../src/providers/native/membership/steps.js';
import { upgradePathOf, type UpgradePath } from '../../src/providers/native/membership/upgrade-path.js';
import { SimulatedProvider, type Downstream } from './provider.js';
import { glimpse, observe, viewPeers, type Glimpse } from './sight.js';
import { World, type Machine } from './world.js';

export const GRACE_TICKS = 12;
/** By minor version, the release that a member must have run first. Restated here, apart from the hub's own data. */
const FLOORS: Record<number, string> = { 6: '3.5.32', 7: '3.6.11' };

function downstreamOf(world: World): Downstream {
  return {
    hasClaim: (name) => world.machine(name).claim !== undefined,
    makeClaim: (name) => (world.machine(name).claim = 'empty'),
    dropClaim: (name) => (world.machine(name).claim = undefined),
    applyStatefulSet: ({ name, spec, state }) => (world.machine(name).template = { spec, state }),
    deleteStatefulSet: (name) => Object.assign(world.machine(name), { template: undefined, pod: undefined }),
    addMember({ name }) {
      const machine = world.machine(name);
      if (!world.hasQuorum) return;
      if (!machine.member) world.join(name, true);
      else if (world.runs(machine)) machine.member.learner = false;
    },
    updateMember: ({ name }) => world.deletePod(world.machine(name)),
    removeMember: ({ name }) => world.hasQuorum && (world.machine(name).member = undefined),
  };
}

export class SimulatedHub extends SimulatedProvider {
  /** The actions taken so far, for the test to see that it reaches them all. */
  readonly taken = new Set<string>();
  private readonly glimpses: Glimpse[];
  private readonly downSince = new Map<string, number>();
  private readonly backedUpFor = new Set<number>();

  constructor(
    spec: ClusterSpec,
    readonly world = new World(),
  ) {
    super(spec, downstreamOf(world));
    this.glimpses = [glimpse(world)];
  }

  get upgradePath(): UpgradePath {
    return upgradePathOf(this.spec, this.peers, this.progress, this.order.clearedVersion);
  }

  /** Time passes, and the poller looks. */
  tick(): void {
    const { world, downSince } = this;
    world.tick();
    const seen = glimpse(world);
    if (this.glimpses.unshift(seen) > 4) this.glimpses.pop();
    for (const { name, member } of world.machines.values()) {
      if (!member || !seen.hasQuorum || seen.versions.has(name)) downSince.delete(name);
      else if (!downSince.has(name)) downSince.set(name, world.time);
    }
  }

  /** One pass, on a glimpse `age` ticks old. With `lost`, the call fails, or the hub dies before its status write. */
  async pass({ age = 0, lost = false } = {}): Promise<Step> {
    const { world, peers, goal } = this;
    const seen = age === 0 ? glimpse(world) : this.glimpses[Math.min(age, this.glimpses.length) - 1]!;
    const overdue = [...this.downSince].filter(([, since]) => world.time - since >= GRACE_TICKS).map(([name]) => name);
    const views = viewPeers(world, seen, peers, goal.upgradePath, new Set(overdue));
    const observation = observe(world, seen);
    const step = planWorkloads(goal, views, peers.length > 0) ?? planMembers(goal, views, observation);
    this.taken.add(step.action);
    this.judge(step, seen);
    await this.take(step, goal, observation, lost);
    if (step.action === 'FoundCluster') for (const { name } of peers) world.join(name, false);
    if ('wanted' in step && step.wanted) this.startOperation(step.wanted);
    return step;
  }

  retire(peer: Peer, retirement: Retirement): void {
    if (peer.state !== 'Removed' && peer.state !== 'Gone') peer.retirement ??= retirement;
  }

  cancelOperation(): void {
    this.order = {};
    for (const peer of this.peers) if (peer.state === 'Joined' || peer.state === 'Joining') peer.retirement = null;
  }

  private stored({ name }: { name: string }): Peer {
    return this.peers.find((peer) => peer.name === name)!;
  }

  /** A fault that struck after the glimpse cannot be held against the planner. What the hub did itself can. */
  private judge(step: Step, seen: Glimpse): void {
    const { world } = this;
    const { voters } = world;
    const counts = (voter: Machine) => world.runs(voter) || voter.struckAt >= seen.time;
    if ('wanted' in step && step.wanted?.type === 'ReplaceMember') {
      const machine = world.machine(step.wanted.member);
      const isLong = world.time - (this.downSince.get(machine.name) ?? world.time) >= GRACE_TICKS;
      assert(isLong || machine.claim !== 'data' || !machine.member, 'replaces a member for a brief outage');
      assert(step.wanted.keepVolume || this.stored(machine).state !== 'Joined', 'would destroy a volume unasked');
    }
    if (step.action === 'FoundCluster') assert(!world.storageMinor, 'founds a second cluster');
    if (!('peer' in step)) return;
    const machine = world.machine(step.peer.name);
    const others = voters.filter((voter) => voter !== machine);
    const isVoter = others.length < voters.length;
    const spare = others.filter(counts).length;
    if (step.action === 'RemoveMember' && isVoter) assert(spare >= quorumOf(others.length), 'a removal loses quorum');
    if (step.action === 'DeleteWorkload') assert(!machine.member, 'deletes the volume of a member');
    if (step.action === 'AddMember') {
      assert(!world.members.some((other) => other !== machine && other.member!.learner), 'adds a second learner');
      assert(
        machine.member ? counts(machine) : machine.claim !== 'data',
        'promotes a member that is down, or adds one on old data',
      );
      assert(others.every(counts), 'grows while a voter is down');
    }
    if (step.action === 'Restart' && isVoter && world.runs(machine)) {
      const needed = voters.length > 2 ? quorumOf(voters.length) : others.length;
      assert(spare >= needed || !seen.versions.has(machine.name), 'a restart loses quorum');
      assert(machine.claim !== 'deleting' || machine.struckAt >= seen.time, 'a restart takes the volume with it');
      const goesBack = minorOf(step.peer.spec.version) < world.storageMinor;
      assert(!goesBack || seen.time < world.time, 'restarts a member on a version that cannot read its data');
    }
    if (step.action === 'Advance' && world.storageMinor) this.judgeVersion(step.peer);
  }

  private judgeVersion({ target, spec }: PeerView): void {
    const { world, peers } = this;
    const minor = minorOf(target.version);
    if (minor <= Math.max(world.storageMinor, minorOf(spec.version))) return;
    assert(minor === world.storageMinor + 1, 'skips a minor version');
    assert(this.backedUpFor.has(minor), 'upgrades without a backup');
    const joined = peers.filter(({ state }) => state === 'Joined');
    assert(
      joined.every((peer) => compareVersions(peer.spec.version, FLOORS[minor]) >= 0),
      'leaves a line below its floor',
    );
  }

  /** Does what the operation that the planner asks for would store. */
  private startOperation(wanted: OperationRequest): void {
    const { world } = this;
    if (wanted.type === 'Upgrade') {
      this.order = { clearedVersion: this.upgradePath.nextVersion };
      this.backedUpFor.add(minorOf(this.order.clearedVersion));
    }
    if (wanted.type === 'ReplaceMember') {
      // The operation that was running gives way.
      this.cancelOperation();
      const removeFirst = !world.runs(world.machine(wanted.member));
      this.retire(this.stored({ name: wanted.member }), { removeFirst, keepVolume: true });
      this.taken.add('ReplaceMember');
    }
  }
}
