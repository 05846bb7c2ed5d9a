import { Injectable } from '@nestjs/common';
import type { SnapshotFacts } from '../../../api/backup.js';
import { atVersion } from '../../../api/image.js';
import { SERVICE } from '../../../clients/kube/objects.js';
import { ProviderScopeFactory } from '../../../core/access/provider-scope-factory.js';
import { blocked, done, wait, type HookResult } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { ClusterScope } from '../../../core/contract/scope.js';
import { findScope, requireScope } from '../../../core/contract/siblings.js';
import { continuedLineage } from '../../../core/inventory/clusters/cluster-lineage.js';
import { placementsOfEtcd, type ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { PeerStore } from '../../../core/inventory/clusters/peer.store.js';
import { MemberAccess } from '../../../core/operations/member-access.js';
import {
  doneWith,
  notSafe,
  type PlannedStep,
  type StepContext,
  type StepResult,
} from '../../../core/operations/procedure.js';
import { highestRevisionOf } from '../../../core/operations/procedures/compact.js';
import { Failure } from '../../../lib/errors.js';
import { count, listOf } from '../../../lib/words.js';
import { podDefaultsFor } from '../../operator-kit/pod-defaults.js';
import { memberHooks } from '../member-hooks.js';
import { newPeers } from '../membership/peer-changes.js';
import { specAt, wantedVotersOf } from '../membership/placements.js';
import { stopWorkload } from '../membership/workloads.js';
import { abandonClaims } from '../seeding.js';
import { findPeer } from './find-peer.js';
import { judgeUnseen } from './unseen-voters.js';

/** The memo of the step `Copy`, which fills the volume of the recovered peer. */
export interface CopyMemo {
  backupUid?: string;
  version?: string;
  bump: number;
  /** The recovered peer's name, once it is reserved. That peer takes the place of all the old members. */
  heir?: string;
}

const SLOW_STOP_MS = 60_000;

export function copyMemoOf({ operation }: StepContext): CopyMemo {
  return operation.steps.find(({ action }) => action === 'Copy')?.memo as unknown as CopyMemo;
}

export function stepsAfterCopy({ spec }: ClusterRecord): PlannedStep[] {
  return [
    { action: 'Switch', description: 'Put a new member on that volume in the place of the old ones', exclusive: true },
    { action: 'Grow', description: `Start it, and grow to ${count(spec.size ?? 0, 'member')}` },
  ];
}

/**
 * The steps that start a cluster again on a new volume, at the same address: `Stop`, `Copy`, `Switch` and `Grow`.
 * Until `Switch`, no old volume changes, and the next pass restarts the old members if the operation ends.
 * The new data is made by etcdutl, never by --force-new-cluster. So the old volumes stay as they were, the revision
 * can be bumped, and an old member that comes back belongs to another cluster.
 */
@Injectable()
export class Reseeder {
  constructor(
    private readonly members: MemberAccess,
    private readonly peers: PeerStore,
    private readonly clusters: ClusterStore,
    private readonly scopes: ProviderScopeFactory,
  ) {}

  /** Resolves to warnings about the members that could not be stopped. Throws a refusal if they may be serving. */
  async checkStoppable(cluster: ClusterRecord): Promise<string[]> {
    if (cluster.spreadPlacements.length === 0) return [];
    const lead = (await this.scopes.open(cluster, { dryRun: true })).at(new AbortController().signal);
    const { objection, warnings } = judgeUnseen(lead, await this.peers.present(cluster));
    if (objection) throw notSafe(`${objection}.`);
    return warnings;
  }

  /** The member whose data is to be copied stops last. */
  async stop(ctx: StepContext, survivor?: string): Promise<StepResult> {
    const lead = await this.scopeOf(ctx);
    const peers = await lead.peers.list();
    const { objection } = judgeUnseen(lead, peers);
    if (objection) return blocked('MayHaveQuorum', objection);
    for (const isSurvivor of [false, true]) {
      const running: string[] = [];
      for (const peer of peers.filter(({ name }) => (name === survivor) === isSurvivor)) {
        const scope = findScope(lead, peer.placementId);
        if (!scope) continue;
        const workload = await memberHooks.makeWorkload(scope, peer, { isForRemoval: true });
        // If the old members start again they need their addresses, and a new load balancer would have another.
        const objects = workload.objects.filter(({ kind }) => kind !== SERVICE);
        if (!(await stopWorkload(scope.objects, { ...workload, objects }))) running.push(workload.pod.name);
      }
      if (running.length === 0) continue;
      const isSlow = Date.now() > Date.parse(ctx.step.startTime ?? '') + SLOW_STOP_MS;
      const advice = isSlow
        ? '. If its node is gone, make sure that it stays off, and delete the pod with --force'
        : '';
      return wait('Stopping', `Waiting for the pod ${listOf(running)} to go${advice}`, 500);
    }
    return doneWith('Every member has stopped');
  }

  async copy(
    ctx: StepContext,
    fill: (scope: ClusterScope, recovered: Peer) => Promise<HookResult>,
    survivor?: Peer,
  ): Promise<StepResult> {
    const recovered = (await this.recoveredPeerOf(ctx)) ?? (await this.reserveRecoveredPeer(ctx, survivor));
    const result = await fill(await this.scopeFor(ctx, recovered), recovered);
    if (result.outcome === 'blocked')
      throw new Failure(result.reason, `${result.message}. The old members start again`);
    return result.outcome === 'done' ? doneWith(`The volume of ${recovered.name} holds the data`) : result;
  }

  /** `from` is the snapshot that the data comes from, unless it is the cluster's own. */
  async switchOver(ctx: StepContext, from?: Pick<SnapshotFacts, 'lineage' | 'snapshotTime'>): Promise<StepResult> {
    const { cluster } = ctx;
    const recovered = findPeer(await this.peers.all(cluster), copyMemoOf(ctx).heir ?? '');
    const old = await this.peers.present(cluster);
    if (recovered.state !== 'Gone') return done;
    await this.clusters.manager.transaction(async (manager) => {
      await this.clusters.note(manager, cluster, { lineage: continuedLineage(cluster, from) });
      const leaving = { state: 'Removed', retirement: { removeFirst: true, keepVolume: true } } as const;
      for (const peer of old)
        await this.peers.update(cluster, peer, leaving, 'MemberRemoved', `${peer.name} is left behind`, manager);
      await this.peers.update(
        cluster,
        recovered,
        { state: 'Joined' },
        'Recovering',
        `${recovered.name} goes on alone`,
        manager,
      );
    });
    return done;
  }

  /** `outcome` opens the step's message. */
  async grow(ctx: StepContext, outcome: string, survivor?: string): Promise<StepResult> {
    const { cluster, signal } = ctx;
    const progress = await ctx.followEngine();
    // The data carries its alarms. A CORRUPT alarm stays if it names the survivor, whose data this is, or no member.
    const others = (await this.peers.all(cluster)).filter(({ name }) => name !== survivor);
    await this.members.disarmFormerMembers(
      cluster,
      signal,
      (kind, id) => kind === 'Nospace' || others.some(({ memberId }) => memberId === id),
    );
    if (progress.outcome !== 'done') return progress;
    const observation = await this.members.observeAllServing(cluster, signal);
    return doneWith(
      `${outcome}, with ${count(observation.members.length, 'member')} at revision ${highestRevisionOf(observation)}`,
    );
  }

  async undo(ctx: StepContext): Promise<HookResult> {
    const recovered = await this.recoveredPeerOf(ctx);
    if (recovered?.state !== 'Gone') return done;
    const result = await abandonClaims(await this.scopeFor(ctx, recovered), [recovered]);
    // The old members stay stopped meanwhile, so the undo must not wait for ever.
    return result.outcome === 'done' ? result : { ...result, outcome: 'blocked' };
  }

  /** Until the switch the recovered peer has no member, so only its name is stored. */
  private async reserveRecoveredPeer(ctx: StepContext, survivor: Peer | undefined): Promise<Peer> {
    const { cluster } = ctx;
    const [old, lead] = [await this.peers.present(cluster), await this.scopeOf(ctx)];
    const wanted = [...wantedVotersOf(lead).keys()].map((id) => findScope(lead, id)).find(Boolean);
    const scope = survivor ? requireScope(lead, survivor.placementId) : (wanted ?? lead);
    const spec = atVersion(
      specAt(scope, cluster.spec),
      copyMemoOf(ctx).version,
      old.map((peer) => peer.spec),
    );
    const podDefaults = await podDefaultsFor(scope, old);
    const common = {
      placementId: scope.placement.id,
      spec,
      podDefaults,
      bootstrap: 'Existing',
      state: 'Gone',
    } as const;
    const reserved = await newPeers(memberHooks, scope, common, 1);
    await this.clusters.manager.transaction(async (manager) => {
      await this.peers.add(cluster, reserved, manager);
      await ctx.remember({ heir: reserved[0]?.name }, manager);
    });
    return findPeer(reserved, copyMemoOf(ctx).heir ?? '');
  }

  private async recoveredPeerOf(ctx: StepContext): Promise<Peer | undefined> {
    return (await this.peers.all(ctx.cluster)).find(({ name }) => name === copyMemoOf(ctx).heir);
  }

  private async scopeOf({ cluster, signal }: StepContext): Promise<ClusterScope> {
    return (await this.scopes.open(cluster)).at(signal);
  }

  /** The recovered peer may run another version than the cluster's spec asks for. */
  private async scopeFor({ cluster, signal }: StepContext, { placementId, spec }: Peer): Promise<ClusterScope> {
    const placement = placementsOfEtcd(cluster).find(({ id }) => id === placementId) ?? cluster.home;
    return (await this.scopes.open(cluster, { placement: { ...placement, spec } })).at(signal);
  }
}
