import { Inject, Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { EventEmitter } from 'node:events';
import { performance } from 'node:perf_hooks';
import { ClusterStore } from '../clusters/cluster-store.js';
import type { ClusterRecord } from '../clusters/cluster.entity.js';
import { ProviderScopes } from '../clusters/provider-scopes.js';
import type { ReadingRecord } from '../clusters/reading.entity.js';
import { LOG, type Log } from '../config/log.js';
import { paceMsOf, SETTINGS, type Settings } from '../config/settings.js';
import { Telemetry } from '../config/telemetry.js';
import { ContextConnections } from '../contexts/context-connections.js';
import { ChangeFeed, type Change } from '../database/change-feed.js';
import { Ownership } from '../database/ownership.js';
import type { Observation } from '../etcd/survey.js';
import { OWNER_LABEL } from '../kube/owned-objects.js';
import { ProviderRegistry } from '../providers/provider-registry.js';
import type { ProviderReport } from '../providers/provider.js';
import { messageOf } from '../support/errors.js';
import { withDeadline } from '../support/time.js';
import { EtcdSessions } from './etcd-sessions.js';
import { PollAdmission, TICK_MS, type Candidate } from './poll-admission.js';
import { nextTurn } from './poll-schedule.js';
import { ReadingWriter } from './reading-writer.js';
import { eventsFor, isRealChange, STATUS_HOOK_CONDITION, takeReading, unrelayed } from './reading.js';

interface Polled {
  record: ClusterRecord;
  /** Of the row, where the record was loaded by comparing those. */
  version?: string;
  /** The one under which the record's reading was loaded. */
  tenure: AbortSignal;
  dueAt: number;
  /** When an edit asks for an early poll. */
  editedAt: number;
  startedAt: number;
  running: boolean;
  /** A connection has dropped, or a pod has changed. */
  isSuspect: boolean;
}

interface PollerEvents {
  polled: [cluster: ClusterRecord, reading: ReadingRecord, tenure: AbortSignal];
  /** The cluster is gone, or no longer this hub's to poll. */
  released: [uid: string];
}

/** Covers a lost notice. */
const RELOAD_MS = 60_000;
/** However many changes ask for an early poll. */
const SHORTEST_GAP_MS = 300;
/** The clusters of a hub that has died are all polled within this time of being taken over. */
const TAKEOVER_SPREAD_MS = 4000;
const LOADED_AT_ONCE = 200;
/** Of the interval: how long a reading with no news may wait to be written. */
const WRITE_DELAY_SHARE = 0.05;

/** Polls every cluster once per interval, and at once when something suggests that its health has changed. */
@Injectable()
export class HealthPoller
  extends EventEmitter<PollerEvents>
  implements OnApplicationBootstrap, BeforeApplicationShutdown
{
  private readonly polled = new Map<string, Polled>();
  private readonly changed = new Set<string>();
  private readonly admission = new PollAdmission();
  private loopUse = performance.eventLoopUtilization();
  private hasStarted = false;
  private loading: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly store: ClusterStore,
    private readonly sessions: EtcdSessions,
    private readonly writer: ReadingWriter,
    private readonly providers: ProviderRegistry,
    private readonly scopes: ProviderScopes,
    private readonly connections: ContextConnections,
    private readonly changes: ChangeFeed,
    private readonly ownership: Ownership,
    private readonly telemetry: Telemetry,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    super();
  }

  async onApplicationBootstrap(): Promise<void> {
    this.changes.subscribe((change) => this.onChange(change));
    this.ownership.onGained(() => void this.reload());
    this.sessions.on('dropped', (uid) => this.suspect(uid));
    this.connections.on('objectChanged', (_context, { kind, metadata }) => {
      if (kind === 'Pod') this.suspect(metadata.labels?.[OWNER_LABEL] ?? '');
    });
    this.connections.on('changed', (context) => this.recheckWhere((record) => record.context === context));
    await this.reload();
    this.hasStarted = true;
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.loading;
    await this.writer.flush().catch(() => undefined);
  }

  /** Whether polls are waiting for the hub's CPU. */
  get hasBacklog(): boolean {
    return this.admission.hasBacklog;
  }

  @Interval('poll clusters', TICK_MS)
  tick(): void {
    const [now, { pollInterval }] = [Date.now(), this.settings];
    const due: (Candidate & { entry: Polled })[] = [];
    for (const entry of this.polled.values()) {
      const dueAt = Math.min(entry.dueAt, entry.editedAt);
      if (!entry.running && dueAt <= now)
        due.push({ entry, dueAt: entry.isSuspect ? 0 : dueAt, mayWait: entry.startedAt === 0 || entry.dueAt > now });
    }
    const { utilization } = performance.eventLoopUtilization(this.loopUse);
    this.loopUse = performance.eventLoopUtilization();
    const pollsPerMs = this.polled.size / pollInterval;
    for (const { entry } of this.admission.choose(due, { now, pollsPerMs, utilization })) this.start(entry, now);
    this.writer
      .flushIfDue(Math.min(WRITE_DELAY_SHARE * pollInterval, 1000))
      .catch((err: unknown) => this.log.debug({ err }, 'Cannot store readings'));
  }

  /** Reads only the clusters of this hub whose rows have changed. */
  @Interval('reload polled clusters', RELOAD_MS)
  reload(): Promise<void> {
    return this.inTurn(async () => {
      const versions = await this.store.versions();
      for (const uid of this.polled.keys()) if (!versions.has(uid)) this.drop(uid);
      const outdated = [...versions.keys()].filter((uid) => {
        const [entry, tenure] = [this.polled.get(uid), this.ownership.tenure(uid)];
        return tenure && (entry?.tenure !== tenure || entry.version !== versions.get(uid));
      });
      while (outdated.length > 0) await this.load(outdated.splice(0, LOADED_AT_ONCE), versions);
    });
  }

  private start(entry: Polled, now: number): void {
    const { uid } = entry.record;
    if (entry.tenure !== this.ownership.tenure(uid)) return this.release(uid);
    this.telemetry.pollLag.observe((now - Math.min(entry.dueAt, entry.editedAt)) / 1000);
    const dueAt = nextTurn(uid, this.settings.pollInterval, now);
    Object.assign(entry, { running: true, startedAt: now, dueAt, editedAt: Infinity, isSuspect: false });
    void this.poll(entry)
      .catch((err: unknown) => this.log.error({ err, uid }, 'A poll failed'))
      .finally(() => {
        entry.running = false;
        this.telemetry.pollTime.observe((Date.now() - now) / 1000);
      });
  }

  private async onChange(change: Change): Promise<void> {
    if (change.topic === 'missed') return this.reload();
    if (change.topic === 'secret') {
      this.recheckWhere(
        ({ namespace, spec }) => namespace === change.namespace && spec.connection?.secretRef?.name === change.name,
      );
    }
    if (change.topic !== 'cluster' || change.what === 'health' || change.what === 'event') return;
    this.sessions.recheck(change.uid);
    if (change.what !== 'deleted' && !this.ownership.tenure(change.uid)) return;
    this.changed.add(change.uid);
    await this.inTurn(() => this.loadChanged());
  }

  /** Notices that arrive during a load share the next. */
  private async loadChanged(): Promise<void> {
    const uids = [...this.changed].slice(0, LOADED_AT_ONCE);
    for (const uid of uids) this.changed.delete(uid);
    if (uids.length > 0) await this.load(uids);
    for (const uid of uids) {
      this.sessions.recheck(uid);
      this.hasten(uid, 'editedAt');
    }
  }

  private async load(uids: string[], versions?: Map<string, string>): Promise<void> {
    // Taken first, since another hub may still store a reading until this one has the tenure.
    const tenures = uids.map((uid) => this.ownership.tenure(uid));
    const records = await this.store.findEach(uids);
    for (const [index, uid] of uids.entries()) {
      const [record, tenure] = [records[index], tenures[index]];
      if (!record) this.drop(uid);
      else if (tenure) this.track(record, tenure, versions?.get(uid));
    }
  }

  /** Loads run one at a time, so that an older record never replaces a newer one. */
  private inTurn(load: () => Promise<void>): Promise<void> {
    const loaded = this.loading
      .then(load)
      .catch((err: unknown) => this.log.warn({ err }, 'Cannot load clusters to poll'));
    this.loading = loaded;
    return loaded;
  }

  private track(record: ClusterRecord, tenure: AbortSignal, version: string | undefined): void {
    const { uid, reading } = record;
    const entry = this.polled.get(uid);
    if (entry?.tenure === tenure) {
      // The reading held here may not have been written yet.
      Object.assign(entry, { record: Object.assign(record, { reading: entry.record.reading }), version });
      return;
    }
    // Another hub may have polled meanwhile, so what is held here is out of date.
    if (entry) this.release(uid);
    const { pollInterval } = this.settings;
    const isOverdue = this.hasStarted && Date.now() - +(reading?.observedAt ?? Infinity) > pollInterval;
    const dueAt = nextTurn(uid, isOverdue ? Math.min(pollInterval, TAKEOVER_SPREAD_MS) : pollInterval, Date.now());
    this.polled.set(uid, {
      record,
      version,
      tenure,
      dueAt,
      editedAt: Infinity,
      startedAt: 0,
      running: false,
      isSuspect: false,
    });
  }

  private release(uid: string): void {
    this.polled.delete(uid);
    this.emit('released', uid);
  }

  private drop(uid: string): void {
    this.sessions.close(uid);
    this.release(uid);
  }

  private hasten(uid: string, time: 'dueAt' | 'editedAt' = 'dueAt'): void {
    const entry = this.polled.get(uid);
    if (entry) entry[time] = Math.min(entry[time], Math.max(Date.now(), entry.startedAt + SHORTEST_GAP_MS));
  }

  /** Its poll goes before any backlog. */
  private suspect(uid: string): void {
    const entry = this.polled.get(uid);
    if (entry) entry.isSuspect = true;
    this.hasten(uid);
  }

  private recheckWhere(matches: (record: ClusterRecord) => boolean): void {
    for (const [uid, { record, startedAt }] of this.polled) {
      // One that has yet to be polled keeps its turn, or a restart would poll the whole fleet at once.
      if (startedAt === 0 || !matches(record)) continue;
      this.sessions.recheck(uid);
      this.hasten(uid);
    }
  }

  private async poll(entry: Polled): Promise<void> {
    const { record, tenure } = entry;
    const observation = await this.sessions.observe(record);
    const report = await this.runStatusHook(record, observation);
    if (this.ownership.tenure(record.uid) !== tenure || this.polled.get(record.uid) !== entry) return;
    const reading = takeReading(record, observation, report, new Date(), paceMsOf(this.settings));
    const changed = isRealChange(record.reading, reading);
    const events = [...unrelayed(record.reading, report), ...(changed ? eventsFor(record, reading) : [])];
    this.writer.add({ cluster: record, reading, changed, events, tenure });
    entry.record.reading = reading;
    this.emit('polled', entry.record, reading, tenure);
  }

  private async runStatusHook(record: ClusterRecord, observation: Observation): Promise<ProviderReport> {
    const provider = this.providers.find(record.provider);
    if (!provider?.status) return { conditions: [] };
    const stopTimer = this.telemetry.hookTime.startTimer({ provider: provider.type, hook: 'status' });
    try {
      const scopeFor = this.scopes.open(record, await this.sessions.contextOf(record));
      const status = provider.status.bind(provider);
      return await withDeadline(this.sessions.stepTimeoutMs, undefined, (signal) =>
        status(scopeFor(signal), observation),
      );
    } catch (error) {
      const message = `status failed: ${messageOf(error)}`;
      return { conditions: [{ type: STATUS_HOOK_CONDITION, status: 'Unknown', reason: 'HookFailed', message }] };
    } finally {
      stopTimer();
    }
  }
}
