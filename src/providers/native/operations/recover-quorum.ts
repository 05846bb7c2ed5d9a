import { Injectable } from '@nestjs/common';
import { atVersion } from '../../../api/image.js';
import { qualifiedName } from '../../../api/metadata.js';
import type { RequestOf } from '../../../api/operation.js';
import { hasQuorum } from '../../../clients/etcd/survey.js';
import { ProviderScopeFactory } from '../../../core/access/provider-scope-factory.js';
import { blocked, done, wait, type HookResult } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { ClusterScope } from '../../../core/contract/scope.js';
import { REVISION_MARGIN, type Seed } from '../../../core/contract/seed.js';
import { continuedLineage } from '../../../core/inventory/clusters/cluster-lineage.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { PeerStore } from '../../../core/inventory/clusters/peer.store.js';
import { MemberAccess } from '../../../core/operations/member-access.js';
import { OperationBackups } from '../../../core/operations/operation-backups.js';
import { Performs } from '../../../core/operations/procedure-registry.js';
import {
  doneWith,
  Superseded,
  type Plan,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../../../core/operations/procedure.js';
import { highestRevisionOf } from '../../../core/operations/procedures/compact.js';
import { Failure, invalid } from '../../../lib/errors.js';
import { drain } from '../../../lib/streams.js';
import { count, listOf } from '../../../lib/words.js';
import { podDefaultsFor } from '../pod-defaults.js';
import { memberHooks } from '../member-hooks.js';
import { newPeers } from '../membership/peer-changes.js';
import { stopWorkload } from '../membership/workloads.js';
import { restorer } from '../restorer.js';
import { abandonClaims, fillClaims } from '../seeding.js';
import { findPeer } from './find-peer.js';
import { RecoveryPlanner, whyNotToRecover } from './recovery-planner.js';

type Request = RequestOf<'RecoverQuorum'>;

/** The memo of the step `Copy`, which fills the volume of the recovered peer. */
interface Memo {
  backupUid?: string;
  version?: string;
  bump: number;
  /** The recovered peer's name, once it is reserved. That peer takes the place of all the old members. */
  heir?: string;
}

const SLOW_STOP_MS = 60_000;

function memoOf({ operation }: StepContext): Memo {
  return operation.steps.find(({ action }) => action === 'Copy')?.memo as unknown as Memo;
}

/**
 * Until the step `Switch`, no old volume changes, and the next pass restarts the old members if the operation ends.
 * The new data is made by etcdutl, never by --force-new-cluster. So the survivor's volume stays as it was, the revision
 * can be bumped, and an old member that comes back belongs to another cluster.
 */
@Performs('RecoverQuorum')
@Injectable()
export class RecoverQuorumProcedure implements Procedure<Request> {
  constructor(
    private readonly planner: RecoveryPlanner,
    private readonly members: MemberAccess,
    private readonly peers: PeerStore,
    private readonly clusters: ClusterStore,
    private readonly backups: OperationBackups,
    private readonly scopes: ProviderScopeFactory,
  ) {}

  async plan(cluster: ClusterRecord, request: Request, { dryRun }: { dryRun: boolean }): Promise<Plan<Request>> {
    const { survivor, backup, version, highestRevision, warnings } = await this.planner.chooseSource(cluster, request);
    const isConfirmed = [cluster.name, qualifiedName(cluster)].includes(request.confirm ?? '');
    if (!isConfirmed && !(dryRun && request.confirm === undefined))
      throw invalid('confirm', `Must be the cluster's name, ${cluster.name}. ${warnings[0]}`);
    const obstacle = restorer.bumpObstacle({ ...cluster.spec, version });
    if (obstacle) warnings.push(`The revision is not bumped (${obstacle}), so restart whatever watches the cluster.`);
    // etcdutl adds `bump` to the revision of the last change that the data holds, whatever that revision is.
    const memo = { backupUid: backup?.uid, version, bump: obstacle ? 0 : highestRevision + REVISION_MARGIN };
    const member = survivor?.name;
    const copy = member
      ? `Copy the data of ${member} to a new volume, and keep its own as it is`
      : `Restore ${backup?.name} to a new volume`;
    const steps = [
      ...(backup ? [{ action: 'Verify', description: `Read the backup ${backup.name} whole, and check it` }] : []),
      {
        action: 'Stop',
        description: member ? `Stop the other members, and then ${member}` : 'Stop every member',
        exclusive: true,
      },
      { action: 'Copy', description: copy, member, exclusive: true, memo },
      {
        action: 'Switch',
        description: 'Put a new member on that volume in the place of the old ones',
        exclusive: true,
      },
      { action: 'Grow', description: `Start it, and grow to ${count(cluster.spec.size ?? 0, 'member')}` },
    ];
    return { steps, warnings, request: { ...request, member } };
  }

  run(ctx: StepContext<Request>): Promise<StepResult> {
    const { action } = ctx.step;
    if (action === 'Verify') return this.verify(ctx);
    if (action === 'Stop') return this.stop(ctx);
    if (action === 'Copy') return this.copy(ctx);
    return action === 'Switch' ? this.switchOver(ctx) : this.grow(ctx);
  }

  async undo(ctx: StepContext): Promise<HookResult> {
    const recovered = await this.recoveredPeerOf(ctx);
    if (recovered?.state !== 'Gone') return done;
    const result = await abandonClaims(await this.scopeOf(ctx, recovered.spec), [recovered]);
    // The old members stay stopped meanwhile, so the undo must not wait for ever.
    return result.outcome === 'done' ? result : { ...result, outcome: 'blocked' };
  }

  private verify(ctx: StepContext): Promise<StepResult> {
    return this.withBackup(ctx, async (seed) => {
      await drain(seed.read('Verifying'));
      return done;
    });
  }

  private async stop(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, request, step } = ctx;
    // Checked on every run: the hub may have been down since the last one, and the members may be taking writes again.
    const observation = await this.members.observe(cluster);
    if (hasQuorum(observation)) throw new Superseded('Quorum has come back, and no data was replaced.');
    if (!step.memo.begun) {
      const doubt = whyNotToRecover(observation) ?? (await this.planner.whyMayStillServe(cluster, observation));
      if (doubt) return blocked('MayHaveQuorum', doubt);
      await ctx.remember({ begun: true });
    }
    const scope = await this.scopeOf(ctx);
    const peers = await scope.peers.list();
    for (const isSurvivor of [false, true]) {
      const running: string[] = [];
      for (const peer of peers.filter(({ name }) => (name === request.member) === isSurvivor)) {
        const workload = await memberHooks.makeWorkload(scope, peer);
        if (!(await stopWorkload(scope.objects, workload))) running.push(workload.pod.name);
      }
      if (running.length === 0) continue;
      const isSlow = Date.now() > Date.parse(step.startTime ?? '') + SLOW_STOP_MS;
      const advice = isSlow
        ? '. If its node is gone, make sure that it stays off, and delete the pod with --force'
        : '';
      return wait('Stopping', `Waiting for the pod ${listOf(running)} to go${advice}`, 500);
    }
    return doneWith('Every member has stopped');
  }

  private async copy(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, request } = ctx;
    const { bump } = memoOf(ctx);
    const recovered = (await this.recoveredPeerOf(ctx)) ?? (await this.reserveRecoveredPeer(ctx));
    const scope = await this.scopeOf(ctx, recovered.spec);
    const survivor = request.member && findPeer(await this.peers.present(cluster), request.member);
    const result = survivor
      ? await fillClaims(scope, [recovered], { survivor, bump })
      : await this.withBackup(ctx, (seed) => fillClaims(scope, [recovered], seed));
    if (result.outcome === 'blocked')
      throw new Failure(result.reason, `${result.message}. The old members start again`);
    return result.outcome === 'done' ? doneWith(`The volume of ${recovered.name} holds the data`) : result;
  }

  /** Until the switch the recovered peer has no member, so only its name is stored. */
  private async reserveRecoveredPeer(ctx: StepContext): Promise<Peer> {
    const { cluster } = ctx;
    const [old, scope] = [await this.peers.present(cluster), await this.scopeOf(ctx)];
    const spec = atVersion(
      cluster.spec,
      memoOf(ctx).version,
      old.map((peer) => peer.spec),
    );
    const podDefaults = await podDefaultsFor(scope, old);
    const common = { placementId: cluster.home.id, spec, podDefaults, bootstrap: 'Existing', state: 'Gone' } as const;
    const reserved = await newPeers(memberHooks, scope, common, 1);
    await this.clusters.manager.transaction(async (manager) => {
      await this.peers.add(cluster, reserved, manager);
      await ctx.remember({ heir: reserved[0]?.name }, manager);
    });
    return findPeer(reserved, memoOf(ctx).heir ?? '');
  }

  private async switchOver(ctx: StepContext): Promise<StepResult> {
    const { cluster } = ctx;
    const recovered = findPeer(await this.peers.all(cluster), memoOf(ctx).heir ?? '');
    const old = await this.peers.present(cluster);
    if (recovered.state !== 'Gone') return done;
    const { backupUid } = memoOf(ctx);
    const facts = backupUid ? await this.backups.factsOf(backupUid) : undefined;
    await this.clusters.manager.transaction(async (manager) => {
      await this.clusters.note(manager, cluster, { lineage: continuedLineage(cluster, facts) });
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

  private async grow(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, request, signal } = ctx;
    const progress = await ctx.followEngine();
    // The data carries its alarms. A CORRUPT alarm stays if it names the survivor, whose data this is, or no member.
    const others = (await this.peers.all(cluster)).filter(({ name }) => name !== request.member);
    await this.members.disarmFormerMembers(
      cluster,
      signal,
      (kind, id) => kind === 'Nospace' || others.some(({ memberId }) => memberId === id),
    );
    if (progress.outcome !== 'done') return progress;
    const observation = await this.members.observeAllServing(cluster, signal);
    return doneWith(
      `Quorum is back, with ${count(observation.members.length, 'member')} at revision ${highestRevisionOf(observation)}`,
    );
  }

  private withBackup<T>(ctx: StepContext, work: (seed: Seed) => Promise<T>): Promise<T> {
    const { backupUid = '', bump } = memoOf(ctx);
    return this.backups.withSeed(ctx, backupUid, bump, work);
  }

  private async recoveredPeerOf(ctx: StepContext): Promise<Peer | undefined> {
    return (await this.peers.all(ctx.cluster)).find(({ name }) => name === memoOf(ctx).heir);
  }

  /** The recovered peer may run another version than the cluster's spec asks for. */
  private async scopeOf({ cluster, signal }: StepContext, spec = cluster.spec): Promise<ClusterScope> {
    return (await this.scopes.open(cluster, { placement: { ...cluster.home, spec } })).at(signal);
  }
}
