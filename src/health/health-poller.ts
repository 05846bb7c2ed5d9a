import { Inject, Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { EventEmitter } from 'node:events';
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
import { nextTurn } from './poll-schedule.js';
import { ReadingWriter } from './reading-writer.js';
import { eventsFor, isRealChange, STATUS_HOOK_CONDITION, takeReading, unrelayed } from './reading.js';

interface Polled {
  record: ClusterRecord;
  /** The one under which the record's reading was loaded. Nothing for another hub's cluster. */
  tenure: AbortSignal | undefined;
  dueAt: number;
  startedAt: number;
  running: boolean;
}

interface PollerEvents {
  polled: [cluster: ClusterRecord, reading: ReadingRecord, tenure: AbortSignal];
  /** The cluster is gone, or no longer this hub's to poll. */
  released: [uid: string];
}

const TICK_MS = 100;
/** Covers a lost notice. */
const RELOAD_MS = 60_000;
/** However many changes ask for an early poll. */
const SHORTEST_GAP_MS = 300;
/** The clusters of a hub that has died are all polled within this time of being taken over. */
const TAKEOVER_SPREAD_MS = 4000;

/** Polls every cluster once per interval, and at once when something suggests that its health has changed. */
@Injectable()
export class HealthPoller
  extends EventEmitter<PollerEvents>
  implements OnApplicationBootstrap, BeforeApplicationShutdown
{
  private readonly polled = new Map<string, Polled>();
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
    this.connections.on('objectChanged', (_context, { kind, metadata }) => {
      if (kind === 'Pod') this.hasten(metadata.labels?.[OWNER_LABEL] ?? '');
    });
    this.connections.on('changed', (context) => this.recheckWhere((record) => record.context === context));
    await this.reload();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.loading;
    await this.writer.flush().catch(() => undefined);
  }

  @Interval('poll clusters', TICK_MS)
  tick(): void {
    const now = Date.now();
    for (const [uid, entry] of this.polled) {
      if (entry.running || entry.dueAt > now) continue;
      const lagMs = now - entry.dueAt;
      entry.dueAt = nextTurn(uid, this.settings.pollInterval, now);
      const { tenure } = entry;
      if (!tenure || tenure !== this.ownership.tenure(uid)) {
        this.sessions.closeIfIdle(uid);
        this.emit('released', uid);
        continue;
      }
      this.telemetry.pollLag.observe(lagMs / 1000);
      Object.assign(entry, { running: true, startedAt: now });
      void this.poll(entry, tenure)
        .catch((err: unknown) => this.log.error({ err, uid }, 'A poll failed'))
        .finally(() => {
          entry.running = false;
          this.telemetry.pollTime.observe((Date.now() - now) / 1000);
        });
    }
    this.writer.flush().catch((err: unknown) => this.log.debug({ err }, 'Cannot store readings'));
  }

  @Interval('reload polled clusters', RELOAD_MS)
  reload(): Promise<void> {
    return this.inTurn(async () => {
      const records = await this.store.all();
      const uids = new Set(records.map(({ uid }) => uid));
      for (const uid of this.polled.keys()) if (!uids.has(uid)) this.drop(uid);
      for (const record of records) this.track(record);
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
    await this.inTurn(async () => {
      const record = await this.store.find({ uid: change.uid });
      if (!record) return this.drop(change.uid);
      this.track(record);
      this.sessions.recheck(record.uid);
      this.hasten(record.uid);
    });
  }

  /** Loads run one at a time, so that an older record never replaces a newer one. */
  private inTurn(load: () => Promise<void>): Promise<void> {
    const loaded = this.loading
      .then(load)
      .catch((err: unknown) => this.log.warn({ err }, 'Cannot load clusters to poll'));
    this.loading = loaded;
    return loaded;
  }

  private track(record: ClusterRecord): void {
    const { uid, reading } = record;
    const [entry, tenure] = [this.polled.get(uid), this.ownership.tenure(uid)];
    if (entry && entry.tenure === tenure) {
      // The reading held here may not have been written yet.
      entry.record = Object.assign(record, { reading: entry.record.reading });
      return;
    }
    // Another hub may have polled meanwhile, so what is held here is out of date.
    if (entry) this.emit('released', uid);
    const { pollInterval } = this.settings;
    const isOverdue = entry && Date.now() - +(reading?.observedAt ?? 0) > pollInterval;
    const dueAt = nextTurn(uid, isOverdue ? Math.min(pollInterval, TAKEOVER_SPREAD_MS) : pollInterval, Date.now());
    this.polled.set(uid, { record, tenure, dueAt, startedAt: 0, running: false });
  }

  private drop(uid: string): void {
    this.polled.delete(uid);
    this.sessions.close(uid);
    this.emit('released', uid);
  }

  private hasten(uid: string): void {
    const entry = this.polled.get(uid);
    if (entry) entry.dueAt = Math.min(entry.dueAt, Math.max(Date.now(), entry.startedAt + SHORTEST_GAP_MS));
  }

  private recheckWhere(matches: (record: ClusterRecord) => boolean): void {
    for (const [uid, { record, startedAt }] of this.polled) {
      // One that has yet to be polled keeps its turn, or a restart would poll the whole fleet at once.
      if (startedAt === 0 || !matches(record)) continue;
      this.sessions.recheck(uid);
      this.hasten(uid);
    }
  }

  private async poll(entry: Polled, tenure: AbortSignal): Promise<void> {
    const { record } = entry;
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
