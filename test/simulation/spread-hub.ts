// Runs the real planner, step executor and disruption budgets on the spread world, and judges each step by what is there.
import assert from 'node:assert';
import type { MemberStatus } from '../../src/api/cluster-status.js';
import { shareIn, totalSizeOf, type Share } from '../../src/api/spread.js';
import { quorumOf } from '../../src/clients/etcd/quorum.js';
import type { Observation } from '../../src/clients/etcd/survey.js';
import type { Peer } from '../../src/core/contract/peer.js';
import type { HookScope } from '../../src/core/contract/scope.js';
import { findScope } from '../../src/core/contract/siblings.js';
import { minAvailableIn } from '../../src/providers/native/disruption-budget.js';
import { differencesIn } from '../../src/providers/native/membership/differences.js';
import { goalOf } from '../../src/providers/native/membership/goal.js';
import { placementsInUse } from '../../src/providers/native/membership/placements.js';
import { planMembers, planWorkloads } from '../../src/providers/native/membership/plan.js';
import { needsWorkload, type PeerView, type Step } from '../../src/providers/native/membership/steps.js';
import { SimulatedProvider, type Downstream } from './provider.js';
import { SpreadWorld, type Machine } from './spread-world.js';

export const GRACE_TICKS = 12;

export class SpreadHub {
  readonly world = new SpreadWorld();
  readonly provider: SimulatedProvider;
  readonly taken = new Set<string>();

  /** The cluster starts as one that has settled on this layout. */
  constructor(spread: Share[]) {
    const spec = { provider: 'native', deletionPolicy: 'Delete', paused: false, version: '3.6.18' } as const;
    const provider = (this.provider = new SimulatedProvider(spec, this.downstream()));
    [provider.home, provider.contexts] = [spread[0]!.context, []];
    this.declare(spread);
    const behindNat = spread.length > 1;
    for (const [ordinal, context] of spread
      .flatMap((share) => Array<string>(share.size).fill(share.context))
      .entries()) {
      const [name, id] = [`p${ordinal}`, (ordinal + 1).toString(16)];
      const bridge = behindNat
        ? ({ url: `outside ${name} 0`, network: { type: 'NodePort' }, isLasting: true } as const)
        : null;
      const place = { placementId: context, context, name, ordinal, peerUrl: name, clientUrl: name, bridge };
      const history = { state: 'Joined', bootstrap: 'New', memberId: id, provisioned: true, retirement: null } as const;
      provider.peers.push({ ...place, ...history, spec: provider.spec, initialCluster: [], podDefaults: {} });
      const member = { id, url: bridge?.url ?? name, learner: false };
      Object.assign(this.machineOf(place), { member, template: { behindNat }, pod: { behindNat, startsIn: 0 } });
    }
    provider.progress = { spread: { linked: provider.contexts }, settledVersion: spec.version };
    this.writeBudgets(provider.scope());
    this.world.tick();
  }

  declare(spread: Share[]): void {
    const { provider } = this;
    provider.spec = { ...provider.spec, spread, size: totalSizeOf(spread) };
    provider.contexts = [...new Set([...provider.contexts, ...spread.map(({ context }) => context)])];
  }

  /** Time passes, and each drain evicts what its own context's budget lets it. */
  tick(): void {
    const { world } = this;
    world.tick();
    for (const machine of world.machines.values()) {
      if (this.provider.away.has(machine.context)) machine.downFor = 0;
      if (!machine.isDraining || !world.mayEvict(machine, world.serving)) continue;
      const evicted = world.voters.filter(({ pod }) => pod?.startsIn && (pod as { wasEvicted?: true }).wasEvicted);
      assert(
        evicted.every(({ context }) => context === machine.context),
        'two contexts evict at once',
      );
      assert(world.voters.length > 2, 'an eviction loses quorum');
      world.restart(machine, 4);
      Object.assign(machine.pod!, { wasEvicted: true });
      machine.isDraining = false;
      this.taken.add('Evict');
    }
  }

  /** One pass. With `lost`, its call fails, and the hub dies before it stores its progress. */
  async pass(lost = false): Promise<Step | undefined> {
    const { provider, world } = this;
    if (provider.contexts.every((context) => provider.away.has(context))) return undefined;
    const [scope, peers, { serving }] = [provider.scope(), provider.listed, world];
    this.writeBudgets(scope);
    const [goal, observation] = [goalOf(scope, peers), this.observe(serving)];
    goal.spread!.turn = Math.floor(world.time / 10);
    const views = peers.map((peer) => this.view(peer, serving));
    const step = planWorkloads(goal, views, true) ?? planMembers(goal, views, observation);
    if (observation.health === 'Healthy') {
      const differs = differencesIn(views, goal, {
        lastPoll: { ...observation, detail: observation },
      } as unknown as HookScope);
      assert.equal(differs.length > 0, step.action !== 'Finish', `${step.action} is planned for: ${differs.join()}`);
    }
    this.taken.add(step.action);
    await provider.take(step, goal, observation, lost, scope);
    if ('wanted' in step && step.wanted?.type === 'ReplaceMember') this.replace(step.wanted.member);
    this.checkReach();
    return step;
  }

  private replace(name: string): void {
    const machine = this.world.machines.get(name)!;
    assert(machine.isDead || machine.pod?.startsIn, 'replaces a member on a guess');
    this.provider.peers.find((peer) => peer.name === name)!.retirement = { removeFirst: true, keepVolume: true };
    this.taken.add('ReplaceMember');
  }

  private machineOf({ name, context }: Pick<Peer, 'name' | 'context'>): Machine {
    const { machines } = this.world;
    return machines.get(name) ?? machines.set(name, { name, context, nodes: 0, downFor: 0 }).get(name)!;
  }

  private writeBudgets(lead: HookScope): void {
    const { listed, progress } = this.provider;
    for (const id of placementsInUse(lead, listed)) {
      const scope = findScope(lead, id);
      if (scope) this.world.budgets.set(id, minAvailableIn(scope, listed, progress.spread?.mayEvictIn));
    }
  }

  private view(peer: Peer, serving: Machine[]): PeerView {
    const [machine, { spec, away }] = [this.machineOf(peer), this.provider];
    const overdueSince = machine.downFor >= GRACE_TICKS && !serving.includes(machine) ? 'long ago' : undefined;
    const view: PeerView = { ...peer, target: peer.spec, behind: false, drift: [], volumeLost: false, overdueSince };
    if (away.has(peer.context)) return Object.assign(view, { unseen: true });
    if (!needsWorkload(peer)) return view;
    const isCurrent = (one: Machine['template']) =>
      one?.behindNat === Boolean(peer.bridge) && one.flag === peer.spec.args?.[0];
    const { pod, template, isDraining } = machine;
    return Object.assign(view, {
      target: spec,
      behind: spec.args?.[0] !== peer.spec.args?.[0],
      drift: isCurrent(template) ? [] : ['differs'],
      isBridgeOutdated: peer.bridge !== null && !peer.bridge.url.endsWith(` ${machine.nodes}`),
      pod: pod && {
        outdated: !isCurrent(pod),
        running: this.world.runs(machine),
        ready: serving.includes(machine),
        isDraining: peer.bridge !== null && isDraining,
        restarted: false,
        failed: false,
        state: '',
      },
    });
  }

  /** The hub reaches a member through its context. */
  private observe(serving: Machine[]): Observation {
    const { world, provider } = this;
    const seen = serving.filter(({ context }) => !provider.away.has(context));
    const hasQuorum = seen.some(({ member }) => !member!.learner);
    const members = world.members.map((machine): MemberStatus => {
      const [{ id, url, learner }, healthy] = [machine.member!, hasQuorum && seen.includes(machine)];
      const role = learner ? 'Learner' : !healthy ? 'Unknown' : machine === world.leader ? 'Leader' : 'Follower';
      return { id, name: machine.name, role, healthy, peerURLs: [url], clientURLs: [], alarms: [] };
    });
    const health = !hasQuorum ? 'Unavailable' : members.every(({ healthy }) => healthy) ? 'Healthy' : 'Degraded';
    return { health, reason: 'Healthy', message: '', members };
  }

  /** Every member must be able to dial every other. */
  private checkReach(): void {
    const { members } = this.world;
    const isSpread = members.some(({ context }) => context !== members[0]!.context);
    for (const { name, member, pod } of members) {
      const isOutside = member!.url !== name;
      assert(isOutside || !isSpread, `${name} has an address that another context cannot dial`);
      assert(!isOutside || (pod?.behindNat ?? true), `${name} is dialled through NAT, and refuses that`);
    }
  }

  private downstream(): Downstream {
    const { world } = this;
    const spareOf = (machine: Machine) => world.serving.filter((one) => one !== machine && !one.member!.learner).length;
    const reach = ({ context }: Machine) => assert(!this.provider.away.has(context), 'calls a context that is away');
    return {
      hasClaim: () => true,
      makeClaim: () => undefined,
      dropClaim: (name) => assert(!world.machines.get(name)?.member, 'deletes the volume of a member'),
      deleteStatefulSet: (name) => {
        assert(!world.machines.get(name)?.member, 'stops a member');
        world.machines.delete(name);
      },
      outsideUrlOf: (peer) => `outside ${peer.name} ${this.machineOf(peer).nodes}`,
      applyStatefulSet: (peer) => {
        const machine = this.machineOf(peer);
        reach(machine);
        machine.template = { behindNat: Boolean(peer.bridge), flag: peer.spec.args?.[0] };
        if (!machine.pod) world.restart(machine);
      },
      updateMember: (peer) => {
        const [machine, { length }] = [this.machineOf(peer), world.voters];
        reach(machine);
        const isNeeded = world.serving.includes(machine) && !machine.member!.learner;
        assert(!isNeeded || length < 3 || spareOf(machine) >= quorumOf(length), 'a restart loses quorum');
        assert(
          !isNeeded || !this.provider.progress.spread?.mayEvictIn,
          'restarts a member while another may be evicted',
        );
        world.restart(machine);
      },
      addMember: (peer) => {
        const machine = this.machineOf(peer);
        assert(!world.members.some((other) => other !== machine && other.member!.learner), 'adds a second learner');
        assert(
          world.voters.every((voter) => world.serving.includes(voter)),
          'grows while a voter is down',
        );
        assert(!machine.member || world.serving.includes(machine), 'promotes a member that is cut off');
        if (machine.member) machine.member.learner = false;
        else
          machine.member = { id: (peer.ordinal + 1).toString(16), url: peer.bridge?.url ?? peer.name, learner: true };
      },
      removeMember: (peer) => {
        const [machine, { spec, away }, { voters, serving }] = [this.machineOf(peer), this.provider, world];
        if (!machine.member!.learner) {
          const isInUse = serving.includes(machine) && !away.has(peer.context);
          const here = voters.filter(({ context }) => context === peer.context).length;
          assert(spareOf(machine) >= quorumOf(voters.length - 1), 'a removal loses quorum');
          assert(!isInUse || peer.retirement || voters.length > spec.size!, 'shrinks below its size');
          assert(peer.retirement || here > (shareIn(spec, peer.context)?.size ?? 0), 'removes a voter that is wanted');
        }
        machine.member = undefined;
      },
      callLeader: (method, { ID, targetID, peerURLs }) => {
        const machine = world.machines.get(`p${Number(ID ?? targetID) - 1}`)!;
        if (method.endsWith('MoveLeader')) world.leader = machine;
        else machine.member!.url = peerURLs[0];
      },
    };
  }
}
