import { Inject, Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { EventEmitter } from 'node:events';
import { performance } from 'node:perf_hooks';
import type { Observation } from '../../clients/etcd/survey.js';
import { messageOf } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { deadlineBaseMsOf, SETTINGS, type Settings } from '../../platform/config/settings.js';
import { Telemetry } from '../../platform/config/telemetry.js';
import { Ownership } from '../../platform/runtime/ownership.js';
import { EtcdSessionPool } from '../access/etcd-session-pool.js';
import { ProviderScopeFactory } from '../access/provider-scope-factory.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { ProviderReport } from '../contract/provider.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import type { ReadingRecord } from '../inventory/clusters/reading.entity.js';
import { PollAdmission, TICK_MS, UNANSWERED_MS, type PollCandidate, type PollLane } from './poll-admission.js';
import { PollRoster, type PollEntry } from './poll-roster.js';
import { nextDueTime } from './poll-schedule.js';
import { ReadingWriter } from './reading-writer.js';
import { eventsFor, isRealChange, newOperatorEvents, STATUS_HOOK_CONDITION, takeReading } from './reading.js';

interface PollerEvents {
  polled: [cluster: ClusterRecord, reading: ReadingRecord, leaseSignal: AbortSignal];
  /** The cluster is gone, or no longer this hub's to poll. */
  released: [uid: string];
}

/** How long an unchanged reading may wait to be written, as a share of the poll interval. */
const WRITE_DELAY_SHARE = 0.05;

/** Polls every cluster once per interval, and at once when something suggests that its health has changed. */
@Injectable()
export class HealthPoller extends EventEmitter<PollerEvents> implements BeforeApplicationShutdown {
  private readonly admission = new PollAdmission();
  private readonly runningCostly = new Set<PollEntry>();
  private loopUse = performance.eventLoopUtilization();

  constructor(
    private readonly roster: PollRoster,
    private readonly sessions: EtcdSessionPool,
    private readonly writer: ReadingWriter,
    private readonly providers: ProviderRegistry,
    private readonly scopes: ProviderScopeFactory,
    private readonly ownership: Ownership,
    private readonly telemetry: Telemetry,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    super();
    roster.on('released', (uid) => this.emit('released', uid));
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.writer.flush().catch(() => undefined);
  }

  /** Whether polls are waiting for the hub's CPU. */
  get hasBacklog(): boolean {
    return this.admission.hasBacklog;
  }

  @Interval('poll clusters', TICK_MS)
  tick(): void {
    const [now, { pollInterval }] = [Date.now(), this.settings];
    const due: (PollCandidate & { entry: PollEntry })[] = [];
    for (const entry of this.roster.entries.values()) {
      const dueAt = Math.min(entry.dueAt, entry.editedAt);
      if (entry.running || dueAt > now) continue;
      due.push({ entry, dueAt, lane: this.laneOf(entry, now), suspectedAt: entry.suspectedAt });
    }
    const { utilization } = performance.eventLoopUtilization(this.loopUse);
    this.loopUse = performance.eventLoopUtilization();
    const unanswered = [...this.runningCostly].filter(({ startedAt }) => now - startedAt < UNANSWERED_MS).length;
    const tick = { now, pollInterval, utilization, clusters: this.roster.entries.size, unanswered };
    for (const { entry, lane } of this.admission.choose(due, tick)) this.start(entry, lane, now);
    this.writer
      .flushIfDue(Math.min(WRITE_DELAY_SHARE * pollInterval, 1000))
      .catch((err: unknown) => this.log.debug({ err }, 'Cannot store readings'));
  }

  private laneOf({ record, suspectedAt, startedAt, dueAt }: PollEntry, now: number): PollLane {
    if (suspectedAt) return 'suspect';
    // Connections outlast a lease that was lost and regained.
    if (startedAt === 0 && !this.sessions.hasObserved(record.uid)) return record.reading ? 'resumed' : 'patient';
    return dueAt > now ? 'patient' : 'regular';
  }

  private start(entry: PollEntry, lane: PollLane, now: number): void {
    const { uid } = entry.record;
    if (entry.leaseSignal !== this.ownership.leaseSignal(uid)) return this.roster.release(uid);
    this.telemetry.pollLag.observe((now - Math.min(entry.dueAt, entry.editedAt)) / 1000);
    const dueAt = nextDueTime(uid, this.settings.pollInterval, now);
    Object.assign(entry, { running: true, startedAt: now, dueAt, editedAt: Infinity, suspectedAt: undefined });
    if (lane !== 'regular') this.runningCostly.add(entry);
    void this.poll(entry)
      .catch((err: unknown) => this.log.error({ err, uid }, 'A poll failed'))
      .finally(() => {
        entry.running = false;
        this.runningCostly.delete(entry);
        this.telemetry.pollTime.observe((Date.now() - now) / 1000);
      });
  }

  private async poll(entry: PollEntry): Promise<void> {
    const { record, leaseSignal } = entry;
    // A poll that is cut short is retried only once, or a connection that always breaks would never be reported.
    const observation = await (entry.isRetry
      ? this.sessions.observe(record)
      : this.sessions.observeUnlessDisconnected(record));
    entry.isRetry = !observation;
    if (!observation) return this.roster.suspect(record.uid);
    const report = await this.runStatusHook(record, observation);
    if (this.ownership.leaseSignal(record.uid) !== leaseSignal || this.roster.entries.get(record.uid) !== entry) return;
    const reading = takeReading(record, observation, report, new Date(), deadlineBaseMsOf(this.settings));
    const changed = isRealChange(record.reading, reading);
    const events = [...newOperatorEvents(record.reading, report), ...(changed ? eventsFor(record, reading) : [])];
    this.writer.add({ cluster: record, reading, changed, events, leaseSignal });
    entry.record.reading = reading;
    this.emit('polled', entry.record, reading, leaseSignal);
  }

  private async runStatusHook(record: ClusterRecord, observation: Observation): Promise<ProviderReport> {
    const provider = this.providers.find(record.provider);
    if (!provider?.status) return { conditions: [] };
    const stopTimer = this.telemetry.hookTime.startTimer({ provider: provider.type, hook: 'status' });
    try {
      const scopes = await this.scopes.open(record, { context: 'optional' });
      const status = provider.status.bind(provider);
      return await withDeadline(this.sessions.stepTimeoutMs, undefined, (signal) =>
        status(scopes.at(signal), observation),
      );
    } catch (error) {
      const message = `status failed: ${messageOf(error)}`;
      return { conditions: [{ type: STATUS_HOOK_CONDITION, status: 'Unknown', reason: 'HookFailed', message }] };
    } finally {
      stopTimer();
    }
  }
}
