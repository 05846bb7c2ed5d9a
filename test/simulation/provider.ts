// A stand-in for a provider's member hooks and their scope, so that the real step executor acts on a simulated world.
import type { ClusterSpec } from '../../src/api/cluster.js';
import type { Observation } from '../../src/clients/etcd/survey.js';
import { STATEFUL_SET, VOLUME_CLAIM } from '../../src/clients/kube/objects.js';
import { done } from '../../src/core/contract/hook-result.js';
import type { EngineOrder, MemberProgress } from '../../src/core/contract/member-progress.js';
import type { Peer } from '../../src/core/contract/peer.js';
import type { HookScope } from '../../src/core/contract/scope.js';
import { MemberStepRunner } from '../../src/providers/native/membership/member-step-runner.js';
import { goalOf } from '../../src/providers/native/membership/membership-reconciler.js';
import type { MembershipGoal, Step } from '../../src/providers/native/membership/steps.js';
import type { MemberHooks } from '../../src/providers/operator-kit/member-hooks.js';

/** What Kubernetes and etcd do when they are called. A peer's objects and its member all have the peer's name. */
export interface Downstream {
  hasClaim(name: string): boolean;
  makeClaim(name: string): void;
  /** The claim is deleted, or set aside. */
  dropClaim(name: string): void;
  applyStatefulSet(peer: Peer): void;
  deleteStatefulSet(name: string): void;
  addMember(peer: Peer): void;
  updateMember(peer: Peer): void;
  removeMember(peer: Peer): void;
  /** A call that the hub makes to the leader itself. */
  callLeader?(method: string, request: any): void;
}

const CALL_FAILED = new Error('the call failed');
const SIGNAL = new AbortController().signal;

export class SimulatedProvider {
  /** As stored, with those that are gone. */
  readonly peers: Peer[] = [];
  progress: MemberProgress = {};
  order: EngineOrder = {};
  /** The context of the home. Each placement's ID is the name of its context. */
  home = 'east';
  /** Set during a live move between east and west. */
  aim?: NonNullable<HookScope['crossing']>['aim'];
  private isFailing = false;

  constructor(
    public spec: ClusterSpec,
    private readonly downstream: Downstream,
  ) {}

  get listed(): Peer[] {
    return this.peers.filter(({ state }) => state !== 'Gone');
  }

  get goal(): MembershipGoal {
    return goalOf(this.scope(), this.listed);
  }

  /** With `lost`, each call to Kubernetes or etcd fails, and the hub dies before it stores its progress. */
  async take(step: Step, goal: MembershipGoal, observation: Observation, lost: boolean): Promise<void> {
    const [scope, { progress }] = [this.scope(), this];
    this.isFailing = lost;
    scope.noteProgress({ settledVersion: goal.upgradePath.settledVersion });
    try {
      await new MemberStepRunner(this.hooks, scope, this.listed, goal).take(step, observation);
    } catch (error) {
      if (error !== CALL_FAILED) throw error;
    }
    if (lost) this.progress = progress;
  }

  private call<T>(effect: () => unknown, result: T): T {
    if (this.isFailing) throw CALL_FAILED;
    effect();
    return result;
  }

  private readonly hooks = {
    namePeer: (_cluster: unknown, ordinal: number) => ({ name: `p${ordinal}`, peerUrl: `p${ordinal}`, clientUrl: '' }),
    makeWorkload: (_scope: unknown, peer: Peer) => ({
      volume: { kind: VOLUME_CLAIM, object: { metadata: peer } },
      objects: [{ kind: STATEFUL_SET, object: { metadata: peer } }],
      pod: peer,
    }),
    addMember: (_scope: unknown, peer: Peer) => this.call(() => this.downstream.addMember(peer), done),
    updateMember: (_scope: unknown, peer: Peer) => this.call(() => this.downstream.updateMember(peer), done),
    removeMember: (_scope: unknown, peer: Peer) => this.call(() => this.downstream.removeMember(peer), done),
    bridge: {
      open: (_scope: unknown, { name }: Peer, network: unknown) =>
        this.call(() => {}, { url: `outside ${name}`, network }),
      checkReachable: () => done,
      close: () => this.call(() => {}, done),
    },
  } as unknown as MemberHooks;

  private readonly objects = {
    owns: () => true,
    abandonPod: () => undefined,
    fetch: (kind: unknown, { name }: Peer) =>
      kind === VOLUME_CLAIM && this.downstream.hasClaim(name) ? { metadata: { name } } : undefined,
    ensure: ({ kind, object: { metadata: peer } }: any) =>
      this.call(
        () => (kind === VOLUME_CLAIM ? this.downstream.makeClaim(peer.name) : this.downstream.applyStatefulSet(peer)),
        {},
      ),
    patchMetadata: (_kind: unknown, { metadata }: any) => this.call(() => this.downstream.dropClaim(metadata.name), {}),
    remove: (kind: unknown, { name }: Peer) =>
      this.call(() => {
        if (kind === VOLUME_CLAIM) this.downstream.dropClaim(name);
        if (kind === STATEFUL_SET) this.downstream.deleteStatefulSet(name);
      }, true),
  };

  private readonly store = {
    nextOrdinal: () => this.peers.length,
    add: (added: Peer[]) => this.peers.push(...added),
    update: ({ ordinal }: Peer, changes: Partial<Peer>) => Object.assign(this.peers[ordinal]!, changes),
  };

  private scope(context = this.home): HookScope {
    const { aim, home } = this;
    const placement = { id: context, spec: { ...this.spec, context } };
    const other = aim && context === home ? this.scope(home === 'east' ? 'west' : 'east') : undefined;
    return {
      cluster: placement,
      placement,
      signal: SIGNAL,
      objects: this.objects,
      peers: this.store,
      order: this.order,
      emit: () => undefined,
      progress: () => this.progress,
      noteProgress: (changes: MemberProgress) => (this.progress = { ...this.progress, ...changes }),
      clientOf: () => ({
        call: async (method: string, request: unknown) =>
          this.call(() => this.downstream.callLeader?.(method, request), {}),
      }),
      crossing: other && {
        aim,
        scope: other,
        placement: other.placement,
        makeHome: () => (this.home = other.placement.id),
        remove: () => (this.aim = undefined),
      },
    } as unknown as HookScope;
  }
}
