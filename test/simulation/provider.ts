// A stand-in for a provider's member hooks and their scope, so that the real step executor acts on a simulated world.
import type { ClusterSpec } from '../../src/api/cluster.js';
import type { Observation } from '../../src/clients/etcd/survey.js';
import { STATEFUL_SET, VOLUME_CLAIM } from '../../src/clients/kube/objects.js';
import { done, RequeueError } from '../../src/core/contract/hook-result.js';
import type { EngineOrder, MemberProgress } from '../../src/core/contract/member-progress.js';
import type { Peer } from '../../src/core/contract/peer.js';
import type { HookScope } from '../../src/core/contract/scope.js';
import { MemberStepRunner } from '../../src/providers/native/membership/member-step-runner.js';
import { goalOf } from '../../src/providers/native/membership/goal.js';
import { noteSpread } from '../../src/providers/native/membership/spread-progress.js';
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
  outsideUrlOf?(peer: Peer): string;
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
  /** Those that have a placement, and those that the hub cannot reach. */
  contexts = ['east'];
  readonly away = new Set<string>();
  aim?: HookScope['aim'];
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
  async take(
    step: Step,
    goal: MembershipGoal,
    observation: Observation,
    lost: boolean,
    scope = this.scope(),
  ): Promise<void> {
    const { progress } = this;
    this.isFailing = lost;
    scope.noteProgress({ settledVersion: goal.upgradePath.settledVersion });
    if (goal.spread) noteSpread(scope, {});
    try {
      await new MemberStepRunner(this.hooks, scope, this.listed, goal).take(step, observation);
    } catch (error) {
      if (error !== CALL_FAILED && !(error instanceof RequeueError)) throw error;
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
      open: (_scope: unknown, peer: Peer, network: unknown, isLasting: boolean) =>
        this.call(() => {}, {
          url: this.downstream.outsideUrlOf?.(peer) ?? `outside ${peer.name}`,
          network,
          ...(isLasting && { isLasting }),
        }),
      tryRoom: () => done,
      measureLinks: () => this.call(() => {}, 10),
      removeService: () => this.call(() => {}, undefined),
      removeProbes: () => this.call(() => {}, done),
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

  /** The hook's scope is that of the home, or of the first context that answers. */
  scope(): HookScope {
    const contexts = [this.home, ...this.contexts.filter((context) => context !== this.home)];
    const lead = contexts.find((context) => !this.away.has(context))!;
    const siblings = contexts
      .filter((context) => context !== lead)
      .map((context) => this.scopeIn(context))
      .map((scope) => ({ placement: scope.placement, scope: this.away.has(scope.contextName) ? undefined : scope }));
    return Object.assign(this.scopeIn(lead), { siblings });
  }

  private scopeIn(context: string): HookScope {
    const placement = { id: context, role: context === this.home ? 'Home' : 'Spread', spec: { ...this.spec, context } };
    return {
      cluster: placement,
      placement,
      contextName: context,
      siblings: [],
      aim: this.aim,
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
      makeHome: (id: string) => (this.home = id),
      removePlacement: (id: string) => {
        this.contexts = this.contexts.filter((one) => one !== id);
        this.aim = undefined;
      },
    } as unknown as HookScope;
  }
}
