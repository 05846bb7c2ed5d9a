import { Inject, Injectable } from '@nestjs/common';
import { loginSecretOf } from '../../api/cluster.js';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { qualifiedName } from '../../api/metadata.js';
import { Reason } from '../../api/reason.js';
import { NotOwnedError } from '../../clients/kube/owned-objects.js';
import { Refusal } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import { Telemetry } from '../../platform/config/telemetry.js';
import { HookScopeFactory } from '../access/hook-scope-factory.js';
import type { ScopeSource } from '../access/provider-scope-factory.js';
import { blocked, ContextUnreachable, RequeueError, type HookResult, type Requeue } from '../contract/hook-result.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { ClusterProvider } from '../contract/provider.js';
import type { HookScope } from '../contract/scope.js';
import { nextDueTime } from '../health/poll-schedule.js';
import { declaredCluster, hasBegun, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { FormerClusterStore } from '../inventory/clusters/former-cluster.store.js';
import { ClusterHolds } from '../inventory/clusters/holds.js';
import { ContextsService } from '../inventory/contexts/contexts.service.js';
import { CatchUpRunner } from './catch-up-runner.js';
import type { ChainParts } from './chains.js';
import { DataSafetyGuard } from './data-safety-guard.js';
import { EmptyStartGuard } from './empty-start-guard.js';
import { HookFailure, HookRunner } from './hook-runner.js';
import { LoginKeeper } from './login-keeper.js';
import { ProgressRecorder } from './progress-recorder.js';
import { ReconcilePass } from './reconcile-pass.js';
import { StaleDatabaseGuard } from './stale-database-guard.js';

const LONGEST_WAIT_MS = 10_000;
const SOONEST_WAKE_MS = 1000;
const OUTAGE_CHECK_MS = 3000;
/** No watch tells of a node that is drained or gone, nor of a new leader. */
const SPREAD_CHECK_MS = 10_000;
const WHILE_PAUSED_MS = 3000;

/** Runs a pass over a cluster, and records how it ended. */
@Injectable()
export class ClusterReconciler {
  constructor(
    private readonly store: ClusterStore,
    private readonly providers: ProviderRegistry,
    private readonly contexts: ContextsService,
    private readonly scopes: HookScopeFactory,
    private readonly safety: DataSafetyGuard,
    private readonly emptyStarts: EmptyStartGuard,
    private readonly logins: LoginKeeper,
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
    const deletionHold = record.deletionRequestedAt ? this.holds.find(record, 'deletion') : undefined;
    const isDeleting = this.holds.isDeleting(record);
    const provider = this.providers.find(record.provider);
    let scopes: ScopeSource<HookScope>;
    let dueAt = Infinity;
    try {
      scopes = await this.scopes.open(record, {
        wakeAt: (time) => void (dueAt = Math.min(dueAt, time)),
        context: provider?.supports.createsClusters ? 'required' : 'unused',
        deletionPolicy: isDeleting ? record.spec.deletionPolicy : undefined,
      });
    } catch (error) {
      if (!(error instanceof ContextUnreachable)) throw error;
      await recorder.conclude({ status: 'Unknown', reason: Reason.ContextUnreachable, message: error.message });
      return resyncMs;
    }

    const result = await this.attempt(record, provider, scopes, recorder, leaseSignal);
    if (leaseSignal.aborted || !result) return undefined;

    if (result.outcome !== 'done') return this.recordRequeue(record, result, recorder);
    if (isDeleting) return this.forget(record);
    await recorder.settle(deletionHold);
    return Math.min(resyncMs, Math.max(SOONEST_WAKE_MS, dueAt - Date.now()));
  }

  /** The delay until the next resync: shorter during a member's grace period, when spread, or with short-lived certificates. */
  private resyncMsFor({ uid, reading, spec, provider }: ClusterRecord): number {
    const { replaceAfterMs, certificateLifetimeMs } = maintenancePolicyOf(spec);
    const isInGracePeriod =
      this.providers.find(provider)?.supports.managesMembers &&
      replaceAfterMs &&
      !spec.paused &&
      reading?.detail.members.some(({ downSince }) => downSince);
    const limits = [
      isInGracePeriod ? OUTAGE_CHECK_MS : Infinity,
      (spec.spread?.length ?? 0) > 1 ? SPREAD_CHECK_MS : Infinity,
      certificateLifetimeMs / 12,
    ];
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
    await withDeadline(WHILE_PAUSED_MS, leaseSignal, (signal) =>
      this.safety.keepWhilePaused(record, provider, this.runnerFor(record, scopes, signal)),
    );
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
    scopes: ScopeSource<HookScope>,
    recorder: ProgressRecorder,
    leaseSignal: AbortSignal,
  ): Promise<HookResult | undefined> {
    if (!provider) return blocked('ProviderMissing', `This hub has no provider named ${record.provider}`);
    const isDeleting = this.holds.isDeleting(record);
    try {
      if (record.context && !isDeleting) await this.contexts.checkUsableFrom(record.namespace, record.context);
      if (record.other?.role === 'Bridged')
        await this.contexts.checkUsableFrom(record.namespace, record.other.aim.home);
      const runner = this.runnerFor(record, scopes, leaseSignal);
      if (record.standing === 'Confirmed') return await this.catchUp.run(record, provider, runner);
      if (await runner.run('reading the mark', () => this.marks.blocksChanges(record, leaseSignal))) return undefined;
      const guarded = await this.safety.check(record, provider, runner);
      if (guarded === 'NamespaceDeleted') return await this.forgetWithNamespace(record);
      if (guarded.outcome !== 'done') return guarded;
      const parts: ChainParts = {
        provider,
        runner,
        recorder,
        previous: { ...runner.cluster, ...record.progress.applied },
        mark: (chain) => runner.run('mark', (scope) => this.marks.advance(record, provider, scope, chain)),
        admitEmpty: () => this.emptyStarts.admit(record, provider, runner),
      };
      const result = await new ReconcilePass(record, parts, scopes.connection, isDeleting).run();
      if (isDeleting || !(record.spec.auth ?? loginSecretOf(record))) return result;
      // The logins do not wait for the chain, which may itself be waiting for them.
      const logins = await runner.run('logins', (scope) => this.logins.keep(record, provider, scope));
      return result.outcome === 'done' ? logins : result;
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

  private runnerFor(record: ClusterRecord, { at }: ScopeSource<HookScope>, leaseSignal: AbortSignal): HookRunner {
    return new HookRunner(declaredCluster(record), at, leaseSignal, (hook, seconds) =>
      this.telemetry.hookTime.observe({ provider: record.provider, hook }, seconds),
    );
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
