import { Inject, Injectable } from '@nestjs/common';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { qualifiedName } from '../../api/metadata.js';
import { Reason } from '../../api/reason.js';
import { NotOwnedError } from '../../clients/kube/owned-objects.js';
import { Refusal } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import { Telemetry } from '../../platform/config/telemetry.js';
import { EtcdSessionPool } from '../access/etcd-session-pool.js';
import { ProviderScopeFactory, type ScopeSource } from '../access/provider-scope-factory.js';
import {
  blocked,
  ContextUnreachable,
  RequeueError,
  unlessUnreachable,
  type HookResult,
  type Requeue,
} from '../contract/hook-result.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { ClusterProvider } from '../contract/provider.js';
import { nextDueTime } from '../health/poll-schedule.js';
import {
  declaredCluster,
  hasBegun,
  isNewlyRestored,
  placedAt,
  type Chain,
  type ClusterRecord,
} from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { FormerClusterStore } from '../inventory/clusters/former-cluster.store.js';
import { ClusterHolds } from '../inventory/clusters/holds.js';
import { PlacementStore } from '../inventory/clusters/placement.store.js';
import { ContextsService } from '../inventory/contexts/contexts.service.js';
import { EventStore } from '../inventory/events/event.store.js';
import { CatchUpRunner } from './catch-up-runner.js';
import type { ChainParts } from './chains.js';
import { ContextCrossing } from './context-crossing.js';
import { DataSafetyGuard } from './data-safety-guard.js';
import { EmptyStartGuard } from './empty-start-guard.js';
import { HookFailure, HookRunner, type HookExtras } from './hook-runner.js';
import { MembershipReconciler } from './membership/membership-reconciler.js';
import { PeerStore } from './membership/peer.store.js';
import { ProgressRecorder } from './progress-recorder.js';
import { ReconcilePass } from './reconcile-pass.js';
import { StaleDatabaseGuard } from './stale-database-guard.js';

const LONGEST_WAIT_MS = 10_000;
const OUTAGE_CHECK_MS = 3000;
const WHILE_PAUSED_MS = 3000;

/** Runs a pass over a cluster, and records how it ended. */
@Injectable()
export class ClusterReconciler {
  constructor(
    private readonly store: ClusterStore,
    private readonly providers: ProviderRegistry,
    private readonly contexts: ContextsService,
    private readonly scopes: ProviderScopeFactory,
    private readonly placements: PlacementStore,
    private readonly sessions: EtcdSessionPool,
    private readonly peers: PeerStore,
    private readonly events: EventStore,
    private readonly safety: DataSafetyGuard,
    private readonly emptyStarts: EmptyStartGuard,
    private readonly formers: FormerClusterStore,
    private readonly marks: StaleDatabaseGuard,
    private readonly holds: ClusterHolds,
    private readonly catchUp: CatchUpRunner,
    private readonly telemetry: Telemetry,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** Resolves to the delay before the next pass. Rejects after a failure, which the queue retries with backoff. */
  async reconcile(uid: string, leaseSignal: AbortSignal): Promise<number | undefined> {
    const record = await this.store.find({ uid });
    if (!record) return undefined;
    const recorder = new ProgressRecorder(record, this.store);
    const resyncMs = this.resyncMsFor(record);
    await this.marks
      .markDeletionSettings(record, leaseSignal)
      .catch((err: unknown) => this.log.debug({ err }, 'Left no mark'));
    // Orphaning needs neither the context nor the provider, so it is the way out when either is stuck.
    const isOrphaned = record.deletionRequestedAt !== null && record.spec.deletionPolicy === 'Orphan';
    if (isOrphaned && !this.holds.find(record, 'orphaning')) return this.forget(record);

    const hold = this.holds.find(record, 'passes');
    if (hold) {
      this.log.debug({ uid, by: hold.by }, 'The cluster is held');
      if (record.spec.paused)
        await this.keepVolumes(record, leaseSignal).catch((err: unknown) => this.log.debug({ err }, 'Kept no volumes'));
      await recorder.recordHold(hold);
      return resyncMs;
    }
    // While its deletion is held, a cluster is reconciled as if none had been asked for.
    const deletionHold = record.deletionRequestedAt ? this.holds.find(record, 'deletion') : undefined;
    if (deletionHold) record.deletionRequestedAt = null;

    const provider = this.providers.find(record.provider);
    let scopes: ScopeSource;
    try {
      scopes = await this.scopes.open(record, { context: provider?.supports.createsClusters ? 'required' : 'unused' });
    } catch (error) {
      if (!(error instanceof ContextUnreachable)) throw error;
      await recorder.conclude({ status: 'Unknown', reason: Reason.ContextUnreachable, message: error.message });
      return resyncMs;
    }

    const result = await this.attempt(record, provider, scopes, recorder, leaseSignal);
    if (leaseSignal.aborted || !result) return undefined;

    if (result.outcome !== 'done') return this.recordRequeue(record, result, recorder);
    if (record.deletionRequestedAt) return this.forget(record);
    await recorder.settle(deletionHold);
    return resyncMs;
  }

  /** The delay until the next resync: shorter during a member's grace period, or with short-lived certificates. */
  private resyncMsFor({ uid, reading, spec, progress }: ClusterRecord): number {
    const { replaceAfterMs, certificateLifetimeMs } = maintenancePolicyOf(spec);
    const isInGracePeriod =
      progress.members && replaceAfterMs && !spec.paused && reading?.detail.members.some(({ downSince }) => downSince);
    const limits = [isInGracePeriod ? OUTAGE_CHECK_MS : Infinity, certificateLifetimeMs / 12];
    const intervalMs = Math.min(this.settings.resyncInterval, ...limits);
    // At the cluster's own offset, so that a fleet which was made or started at once does not stay in step.
    return nextDueTime(uid, intervalMs, Date.now() + intervalMs / 10) - Date.now();
  }

  /** Retains a paused cluster's volumes. The deadline is short, since pausing must work while a context hangs. */
  private async keepVolumes(record: ClusterRecord, leaseSignal: AbortSignal): Promise<void> {
    const provider = this.providers.find(record.provider);
    if (!provider?.claimsOf || !record.context || !hasBegun(record) || record.standing) return;
    const scopes = await this.scopes.open(record);
    await this.contexts.checkUsableFrom(record.namespace, record.context);
    await withDeadline(WHILE_PAUSED_MS, leaseSignal, async (signal) => {
      const { runner } = await this.partsFor(record, provider, scopes, signal);
      await this.safety.keepWhilePaused(record, provider, runner);
    });
  }

  private async forget(record: ClusterRecord): Promise<undefined> {
    await this.formers.forget(record, 'Deleted');
    this.log.info({ cluster: qualifiedName(record), policy: record.spec.deletionPolicy }, 'Deleted');
    return undefined;
  }

  /** A custom resource goes with its namespace, though nobody has asked for that cluster to be deleted. */
  private async forgetWithNamespace(record: ClusterRecord): Promise<undefined> {
    await this.formers.forget(record, record.origin === 'resource' ? 'NamespaceDeleted' : 'Deleted');
    const details = { cluster: qualifiedName(record), volumes: record.progress.volumes };
    this.log.warn(details, 'Its namespace was deleted first. Only its volumes are left');
    return undefined;
  }

  /** Resolves to `undefined` when the record has changed, which wakes the cluster again. */
  private async attempt(
    record: ClusterRecord,
    provider: ClusterProvider | undefined,
    scopes: ScopeSource,
    recorder: ProgressRecorder,
    leaseSignal: AbortSignal,
  ): Promise<HookResult | undefined> {
    if (!provider) return blocked('ProviderMissing', `This hub has no provider named ${record.provider}`);
    try {
      if (record.context && !record.deletionRequestedAt)
        await this.contexts.checkUsableFrom(record.namespace, record.context);
      if (record.other?.role === 'Bridged')
        await this.contexts.checkUsableFrom(record.namespace, record.other.aim.home);
      const parts = { ...(await this.partsFor(record, provider, scopes, leaseSignal)), recorder };
      if (record.standing === 'Confirmed') return await this.catchUp.run(record, provider, parts.runner);
      if (await parts.runner.run('reading the mark', () => this.marks.blocksChanges(record, leaseSignal)))
        return undefined;
      const guarded = await this.safety.check(record, provider, parts.runner);
      if (guarded === 'NamespaceDeleted') return await this.forgetWithNamespace(record);
      if (guarded.outcome !== 'done') return guarded;
      return await new ReconcilePass(record, parts, scopes.connection).run();
    } catch (error) {
      if (error instanceof Refusal) return blocked(Reason.ContextNotAllowed, error.message);
      if (error instanceof RequeueError) return error.requeue;
      if (!(error instanceof HookFailure) || leaseSignal.aborted) throw error;
      if (error.cause instanceof RequeueError) return error.cause.requeue;
      if (error.cause instanceof NotOwnedError) return blocked(Reason.NotOwned, error.cause.message);
      await recorder.warn(Reason.HookFailed, error.message);
      throw error;
    }
  }

  private async partsFor(
    record: ClusterRecord,
    provider: ClusterProvider,
    scopes: ScopeSource,
    leaseSignal: AbortSignal,
  ): Promise<Omit<ChainParts, 'recorder'>> {
    const extras: HookExtras = {
      publish: (published) => (record.progress.published = published),
      emit: (event) => this.events.record(record, event),
      observe: () => this.sessions.observe(record),
      peers: () => this.peers.list(record),
    };
    const runnerFor = (place: ClusterRecord, { at }: ScopeSource): HookRunner =>
      new HookRunner(declaredCluster(place), at, extras, leaseSignal, (hook, seconds) =>
        this.telemetry.hookTime.observe({ provider: provider.type, hook }, seconds),
      );
    const runner = runnerFor(record, scopes);
    const crossing = await this.crossingOf(record, provider, runner, runnerFor);
    const membership =
      provider.members &&
      new MembershipReconciler(record, provider.members, runner, this.peers, this.sessions, crossing);
    const previous = { ...runner.cluster, ...record.progress.applied };
    const mark = (chain?: Chain): Promise<void> =>
      runner.run('mark', (scope) => this.marks.advance(record, provider, scope, chain));
    const admitEmpty = (): Promise<HookResult> => this.emptyStarts.admit(record, provider, runner);
    const newlyRestored = isNewlyRestored(record);
    return {
      provider,
      runner,
      membership,
      previous,
      mark,
      admitEmpty,
      newlyRestored,
      isCrossing: crossing !== undefined,
    };
  }

  private async crossingOf(
    record: ClusterRecord,
    provider: ClusterProvider,
    here: HookRunner,
    runnerFor: (place: ClusterRecord, scopes: ScopeSource) => HookRunner,
  ): Promise<ContextCrossing | undefined> {
    const [{ other }, bridging] = [record, provider.members?.bridging];
    if (other?.role !== 'Bridged' || !bridging) return undefined;
    const place = placedAt(record, other);
    const scopes = other.lost ? undefined : await this.scopes.open(place).catch(unlessUnreachable);
    scopes?.connection?.watch(provider.watches ?? []);
    const there = scopes && runnerFor(place, scopes);
    const { helperImage } = this.settings;
    return new ContextCrossing({
      record,
      other,
      provider,
      bridging,
      here,
      there,
      placements: this.placements,
      helperImage,
    });
  }

  private async recordRequeue(record: ClusterRecord, requeue: Requeue, recorder: ProgressRecorder): Promise<number> {
    const { outcome, reason, message, retryInMs } = requeue;
    if (outcome === 'blocked') await recorder.warn(reason, message);
    else await recorder.conclude({ status: 'False', reason, message });
    if (retryInMs === 0) return 0;
    // The longer a cluster has been out of sync, the less often it is checked. A watch still wakes it at once.
    const waitedMs = Date.now() - Date.parse(record.progress.synced?.lastTransitionTime ?? '');
    return Math.max(retryInMs, Math.min(waitedMs / 50, LONGEST_WAIT_MS));
  }
}
