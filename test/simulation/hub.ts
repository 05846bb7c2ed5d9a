// Carries the real planner's steps out on the simulated world, and judges each by what is really there.
import assert from 'node:assert';
import type { MemberProgress } from '../../src/core/inventory/clusters/cluster.entity.js';
import { quorumOf } from '../../src/clients/etcd/quorum.js';
import type { Peer, Retirement } from '../../src/core/contract/peer.js';
import { upgradePathOf, specForNewPeer, type UpgradePath } from '../../src/core/engine/membership/upgrade-path.js';
import { planMembers, planWorkloads } from '../../src/core/engine/membership/plan.js';
import type { PeerView, Step } from '../../src/core/engine/membership/steps.js';
import type { ClusterSpec } from '../../src/api/cluster.js';
import { minorOf } from '../../src/api/etcd-releases.js';
import { compareVersions } from '../../src/api/version.js';
import { glimpse, observe, viewPeers, type Glimpse } from './sight.js';
import { World, type Machine } from './world.js';

export const GRACE_TICKS = 12;
/** By minor version, the release that a member must have run first. Restated here, apart from the hub's own data. */
const FLOORS: Record<number, string> = { 6: '3.5.32', 7: '3.6.11' };

export class SimulatedHub {
  readonly world = new World();
  readonly peers: Peer[] = [];
  progress: MemberProgress = {};
  clearedVersion?: string;
  /** The actions taken so far, for the test to see that it reaches them all. */
  readonly taken = new Set<string>();
  private readonly glimpses = [glimpse(this.world)];
  private readonly downSince = new Map<string, number>();
  private readonly backedUpFor = new Set<number>();

  constructor(public spec: ClusterSpec) {}

  get upgradePath(): UpgradePath {
    return upgradePathOf(this.spec, this.peers, this.progress, this.clearedVersion);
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
  pass({ age = 0, lost = false } = {}): Step {
    const { world, peers, upgradePath, progress } = this;
    const seen = age === 0 ? glimpse(world) : this.glimpses[Math.min(age, this.glimpses.length) - 1]!;
    const overdue = [...this.downSince].filter(([, since]) => world.time - since >= GRACE_TICKS).map(([name]) => name);
    const views = viewPeers(world, seen, peers, upgradePath, new Set(overdue));
    const goal = { size: this.spec.size!, upgradePath, replacesByItself: true };
    const step = planWorkloads(views, peers.length > 0) ?? planMembers(goal, views, observe(world, seen));
    this.progress = { ...progress, settledVersion: upgradePath.settledVersion };
    this.taken.add(step.action);
    this.judge(step, seen);
    if (!lost || !['AddMember', 'RemoveMember', 'Restart', 'ApplyWorkload'].includes(step.action)) this.take(step);
    if (lost) this.progress = progress;
    return step;
  }

  retire(peer: Peer, retirement: Retirement): void {
    if (peer.state !== 'Removed' && peer.state !== 'Gone') peer.retirement ??= retirement;
  }

  cancelOperation(): void {
    this.clearedVersion = undefined;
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

  private take(step: Step): void {
    const { world } = this;
    if (step.action === 'FoundCluster') return this.addPeers(this.spec.size!, 'New');
    if (step.action === 'CreatePeer') return this.addPeers(1, 'Existing');
    if (step.action === 'RecordVersion') this.progress = { settledVersion: step.version };
    if ('wanted' in step && step.wanted?.type === 'Upgrade') {
      this.clearedVersion = this.upgradePath.nextVersion;
      this.backedUpFor.add(minorOf(this.clearedVersion));
    }
    if ('wanted' in step && step.wanted?.type === 'ReplaceMember') {
      // The operation that was running gives way.
      this.cancelOperation();
      const removeFirst = !world.runs(world.machine(step.wanted.member));
      this.retire(this.stored({ name: step.wanted.member }), { removeFirst, keepVolume: true });
      this.taken.add('ReplaceMember');
    }
    if (!('peer' in step)) return;
    const [peer, machine] = [this.stored(step.peer), world.machine(step.peer.name)];
    switch (step.action) {
      case 'ApplyWorkload':
        machine.template = { spec: peer.spec, state: peer.state };
        if (peer.state === 'Joining') machine.claim ??= 'empty';
        peer.provisioned = true;
        break;
      case 'DeleteWorkload':
        Object.assign(machine, { template: undefined, claim: undefined, pod: undefined });
        peer.state = 'Gone';
        break;
      case 'AddMember':
        if (!world.hasQuorum) break;
        if (!machine.member) world.join(peer.name, true);
        else if (world.runs(machine)) machine.member.learner = false;
        break;
      case 'RemoveMember':
        if (world.hasQuorum) machine.member = undefined;
        break;
      case 'Restart':
        world.deletePod(machine);
        break;
      case 'Advance':
        if (![peer.spec.version, this.progress.settledVersion].includes(step.peer.target.version))
          this.progress = { ...this.progress, begunVersion: step.peer.target.version };
        peer.spec = step.peer.target;
        break;
      case 'RecordLearner':
        peer.memberId = step.memberId;
        break;
      case 'RecordJoined':
        Object.assign(peer, { state: 'Joined', memberId: step.memberId });
        break;
      case 'MarkStaying':
        peer.state = step.state;
        break;
      case 'MarkLeaving':
        peer.state = 'Leaving';
        break;
      case 'RecordRemoved':
        peer.state = 'Removed';
        break;
      default:
    }
  }

  private addPeers(amount: number, bootstrap: Peer['bootstrap']): void {
    const spec = specForNewPeer(this.upgradePath, this.peers);
    for (let added = 0; added < amount; added += 1) {
      const ordinal = this.peers.length;
      const name = `p${ordinal}`;
      const fresh = { state: 'Joining', memberId: null, provisioned: false, retirement: null, bridge: null } as const;
      this.peers.push({
        ...fresh,
        name,
        peerUrl: name,
        clientUrl: name,
        ordinal,
        context: '',
        spec,
        bootstrap,
        initialCluster: [],
      });
      if (bootstrap === 'New') this.world.join(name, false);
    }
  }
}
