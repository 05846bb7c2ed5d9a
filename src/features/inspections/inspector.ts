import { Inject, Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import {
  INSPECTION_TYPES,
  isSwitchedOn,
  needsReachableMember,
  type InspectionType,
} from '../../api/inspection-settings.js';
import { HealthPoller } from '../../core/health/health-poller.js';
import { jitterOf } from '../../core/health/poll-schedule.js';
import { messageOf } from '../../lib/errors.js';
import { sameJson } from '../../lib/json.js';
import { sentence } from '../../lib/words.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { inspectionRoundMsOf, SETTINGS, type Settings } from '../../platform/config/settings.js';
import { Telemetry } from '../../platform/config/telemetry.js';
import { logLevelOf } from '../../platform/database/outage.js';
import { RateLimiter } from '../../platform/runtime/rate-limiter.js';
import { WorkQueue } from '../../platform/runtime/work-queue.js';
import { CheckInputReader } from './check-input-reader.js';
import { CheckState, InspectedCluster, type PolledCluster } from './check-state.js';
import { INSPECTIONS } from './checks/index.js';
import { FindingWriter } from './finding-writer.js';
import type { Inspection, InspectionResult } from './inspection.js';
import { eventFor, nextFinding, repeatsFinding } from './next-finding.js';

type QueuedCost = Exclude<Inspection['cost'], 'free'>;

const WORKERS_PER_CONTEXT: Record<QueuedCost, number> = { light: 8, heavy: 2 };
/** A new cluster has this many rounds to come up before any inspection but `sync` runs. */
const CREATION_ROUNDS = 10;
const LOST_ROUNDS = 10;
const WIDEST_SPACING_MS = 50;
/** While the hub is short of CPU, polls come first. */
const BACKLOG_SPACING_MS = 250;

/** Imports without a context share nothing, so they are spread over 16 groups. */
function groupOf({ context, uid }: PolledCluster): string {
  return context ?? `/${uid.slice(0, 1)}`;
}

/** An inspection's memory and connections are dropped when this key or the inspection's settings change. */
function cacheKeyOf({ cluster: { spec, reading }, roundMs }: InspectedCluster): string {
  const { clusterId, healthChangedAt } = reading.detail;
  const isLost = reading.health === 'Unknown' && Date.now() - Date.parse(healthChangedAt) > LOST_ROUNDS * roundMs;
  return JSON.stringify([spec.connection, clusterId, isLost]);
}

/** Runs each cluster's inspections when they are due. Polls trigger the runs, which are spread out like the polls. */
@Injectable()
export class Inspector implements OnModuleInit, BeforeApplicationShutdown {
  private readonly inspectedByUid = new Map<string, InspectedCluster>();
  private readonly queues: Record<QueuedCost, WorkQueue>;
  private readonly rateLimiters = {
    light: new RateLimiter(() => this.spacingMs()),
    heavy: new RateLimiter(() => this.spacingMs()),
  };
  private stopped = false;

  constructor(
    private readonly poller: HealthPoller,
    private readonly writer: FindingWriter,
    private readonly sources: CheckInputReader,
    private readonly telemetry: Telemetry,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    this.queues = { light: this.createQueue('light'), heavy: this.createQueue('heavy') };
    telemetry.watchQueue('inspection', () => this.queues.light.depth + this.queues.heavy.depth);
  }

  onModuleInit(): void {
    this.poller.on('polled', (cluster, reading, leaseSignal) =>
      this.onPolled(Object.assign(cluster, { reading }), leaseSignal),
    );
    this.poller.on('released', (uid) => this.release(uid));
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopped = true;
    for (const uid of this.inspectedByUid.keys()) this.release(uid);
    for (const limiter of Object.values(this.rateLimiters)) limiter.stop();
    await Promise.all(Object.values(this.queues).map((queue) => queue.stop()));
  }

  private createQueue(cost: QueuedCost): WorkQueue {
    return new WorkQueue({
      workersPerGroup: WORKERS_PER_CONTEXT[cost],
      work: (uid) => this.work(uid, cost),
      onError: (uid, err) => this.logFailure(uid, err),
    });
  }

  private onPolled(cluster: PolledCluster, leaseSignal: AbortSignal): void {
    if (this.stopped) return;
    // Under a new lease the cached state is dropped, since another hub may have inspected the cluster meanwhile.
    if (this.inspectedByUid.get(cluster.uid)?.leaseSignal !== leaseSignal) this.release(cluster.uid);
    const inspected =
      this.inspectedByUid.get(cluster.uid) ??
      new InspectedCluster(cluster, leaseSignal, this.sources, inspectionRoundMsOf(this.settings));
    this.inspectedByUid.set(cluster.uid, Object.assign(inspected, { cluster }));
    if (inspected.findings) this.startDue(inspected);
    else this.loadFindings(inspected).catch((err: unknown) => this.logFailure(cluster.uid, err));
  }

  private release(uid: string): void {
    for (const state of this.inspectedByUid.get(uid)?.checkStates.values() ?? []) state.end();
    this.inspectedByUid.delete(uid);
  }

  private startDue(inspected: InspectedCluster): void {
    const cacheKey = cacheKeyOf(inspected);
    for (const type of INSPECTION_TYPES) {
      const state = this.checkStateFor(inspected, type, cacheKey);
      if (!state || !this.isDue(state)) continue;
      const { cost } = INSPECTIONS[type];
      if (cost === 'free') void this.run(inspected, state);
      else this.queues[cost].wake(inspected.cluster.uid, groupOf(inspected.cluster));
    }
  }

  private async loadFindings(inspected: InspectedCluster): Promise<void> {
    const { uid } = inspected.cluster;
    const stored = await this.sources.findingsOf(uid);
    if (inspected.findings) return;
    inspected.findings = new Map(stored.map((finding) => [finding.type, finding]));
    if (this.inspectedByUid.get(uid) === inspected) this.startDue(inspected);
  }

  private async work(uid: string, cost: QueuedCost): Promise<undefined> {
    const inspected = this.inspectedByUid.get(uid);
    const due = (): CheckState[] =>
      [...(inspected?.checkStates.values() ?? [])].filter(
        (state) => INSPECTIONS[state.type].cost === cost && this.isDue(state),
      );
    if (!inspected || due().length === 0) return;
    await this.rateLimiters[cost].acquire();
    // In parallel, so that the inspections which share the members' metrics stay in step.
    await Promise.all(due().map((state) => this.run(inspected, state)));
  }

  private logFailure(uid: string, err: unknown): void {
    this.log[logLevelOf(err)]({ err, uid }, 'Cannot inspect a cluster');
  }

  /** A fleet that falls due at once, as after a start, is spread over most of a round, and then stays spread. */
  private spacingMs(): number {
    if (this.poller.hasBacklog) return BACKLOG_SPACING_MS;
    return Math.min((0.8 * inspectionRoundMsOf(this.settings)) / this.inspectedByUid.size, WIDEST_SPACING_MS);
  }

  /** Returns `undefined` for an inspection that does not apply now, and deletes its finding. */
  private checkStateFor(inspected: InspectedCluster, type: InspectionType, cacheKey: string): CheckState | undefined {
    const { cluster, findings, roundMs, leaseSignal } = inspected;
    const { spec, reading, createdAt, deletionRequestedAt } = cluster;
    const isComingUp =
      spec.size !== undefined && !reading.detail.everWhole && Date.now() - +createdAt < CREATION_ROUNDS * roundMs;
    const isWanted = isSwitchedOn(spec, type) && INSPECTIONS[type].appliesTo?.(cluster) !== false;
    const applies = isWanted && (type === 'sync' || !(isComingUp || deletionRequestedAt));
    const known = inspected.checkStates.get(type);
    if (applies && known?.cacheKey === cacheKey && sameJson(known.settings, spec.inspections?.[type])) return known;
    known?.end();
    inspected.checkStates.delete(type);
    if (!applies && findings?.delete(type))
      this.writer.add({ cluster, key: { clusterUid: cluster.uid, type }, leaseSignal });
    if (!applies) return undefined;
    // A restart of the hub must not hash the whole fleet at once.
    const ranAt = !known && INSPECTIONS[type].cost === 'heavy' ? +(findings?.get(type)?.checkedAt ?? 0) : 0;
    return inspected.checkStates.set(type, new CheckState(inspected, type, cacheKey, ranAt)).get(type);
  }

  private isDue(state: CheckState): boolean {
    if (state.hasEnded || (needsReachableMember(state.type) && state.reading.health === 'Unknown')) return false;
    const inspection = INSPECTIONS[state.type];
    const { health, detail } = state.reading;
    const hasRecovered = health === 'Healthy' && state.ranAt < Date.parse(detail.healthChangedAt);
    if (hasRecovered && inspection.cost === 'light' && state.previous?.severity === 'unknown') return true;
    const intervalMs = inspection.intervalMs?.(state) ?? (inspection.cost === 'free' ? 0 : state.roundMs);
    // Jitter: each cluster shortens its first long wait differently, so rare inspections spread over their interval.
    const waitMs =
      state.runs === 1
        ? Math.min(intervalMs, Math.max(state.roundMs, intervalMs * jitterOf(state.cluster.uid)))
        : intervalMs;
    return Date.now() - state.ranAt >= waitMs - Math.min(this.settings.pollInterval, waitMs) / 2;
  }

  private async run(inspected: InspectedCluster, state: CheckState): Promise<void> {
    const { type } = state;
    const inspection = INSPECTIONS[type];
    state.now = state.ranAt = Date.now();
    state.runs += 1;
    let verdict: InspectionResult | undefined;
    try {
      verdict = await inspection.inspect(state);
    } catch (error) {
      verdict = { severity: 'unknown', message: `The inspection failed: ${sentence(messageOf(error))}` };
    }
    if (inspection.cost !== 'free') this.telemetry.inspectionTime.observe({ type }, (Date.now() - state.now) / 1000);
    if (!verdict || state.hasEnded || inspected.leaseSignal.aborted) return;

    const { previous, cluster } = state;
    if (inspection.cost !== 'heavy' && repeatsFinding(verdict, previous)) return;
    const key = { clusterUid: cluster.uid, type };
    const finding = nextFinding(key, previous, verdict, new Date());
    inspected.findings?.set(type, finding);
    this.writer.add({ cluster, key, finding, event: eventFor(previous, finding), leaseSignal: inspected.leaseSignal });
  }
}
