import { Inject, Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { EventEmitter } from 'node:events';
import { loginSecretOf } from '../../api/cluster.js';
import { OWNER_LABEL } from '../../clients/kube/owned-objects.js';
import { Mutex } from '../../lib/mutex.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import { ChangeFeed, type ChangeNotice } from '../../platform/database/change-feed.js';
import { Ownership } from '../../platform/runtime/ownership.js';
import { ContextConnectionPool } from '../access/context-connection-pool.js';
import { EtcdSessionPool } from '../access/etcd-session-pool.js';
import { placementsOfEtcd, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { nextDueTime } from './poll-schedule.js';

export interface PollEntry {
  record: ClusterRecord;
  /** The row's version. Set only if `reload`, which compares versions, loaded the record. */
  version?: string;
  /** The signal of the lease under which the record's reading was loaded. */
  leaseSignal: AbortSignal;
  dueAt: number;
  /** When an edit asks for an early poll. */
  editedAt: number;
  startedAt: number;
  running: boolean;
  /** When a connection last dropped or a pod changed, if that was after the start of the last poll. */
  suspectedAt?: number;
  /** The last poll was cut short, and made no reading. */
  isRetry?: boolean;
}

/** The periodic reload covers a lost NOTIFY. */
const RELOAD_MS = 60_000;
/** The least time between two polls of a cluster, however many changes ask for an early poll. */
const SHORTEST_GAP_MS = 300;
/** The clusters of a hub that has died all fall due within this time of being taken over. */
const TAKEOVER_SPREAD_MS = 4000;
const LOADED_AT_ONCE = 200;

/** Keeps the clusters that this hub polls in step with the inventory, and brings a poll forward when there is cause. */
@Injectable()
export class PollRoster
  extends EventEmitter<{ released: [uid: string] }>
  implements OnApplicationBootstrap, BeforeApplicationShutdown
{
  private readonly polled = new Map<string, PollEntry>();
  private readonly changed = new Set<string>();
  private hasStarted = false;
  private readonly loads = new Mutex();

  constructor(
    private readonly store: ClusterStore,
    private readonly sessions: EtcdSessionPool,
    private readonly connections: ContextConnectionPool,
    private readonly changes: ChangeFeed,
    private readonly ownership: Ownership,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    super();
  }

  /** By UID. */
  get entries(): ReadonlyMap<string, PollEntry> {
    return this.polled;
  }

  async onApplicationBootstrap(): Promise<void> {
    this.changes.subscribe((change) => this.onChange(change));
    this.ownership.onGained(() => void this.reload());
    this.sessions.on('dropped', (uid) => this.suspect(uid));
    this.connections.on('objectChanged', (_context, { kind, metadata }) => {
      const uid = metadata.labels?.[OWNER_LABEL] ?? '';
      // A watch begins by reporting every pod, which would make a restart poll the whole fleet at once.
      if (kind === 'Pod' && this.polled.get(uid)?.startedAt) this.suspect(uid);
    });
    this.connections.on('changed', (context) =>
      this.recheckWhere((record) => placementsOfEtcd(record).some(({ spec }) => spec.context === context)),
    );
    await this.reload();
    this.hasStarted = true;
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.loads.drained();
  }

  /** Reads only the clusters of this hub whose rows have changed. */
  @Interval('reload polled clusters', RELOAD_MS)
  reload(): Promise<void> {
    return this.serially(async () => {
      const versions = await this.store.versions();
      for (const uid of this.polled.keys()) if (!versions.has(uid)) this.drop(uid);
      const outdated = [...versions.keys()].filter((uid) => {
        const [entry, leaseSignal] = [this.polled.get(uid), this.ownership.leaseSignal(uid)];
        return leaseSignal && (entry?.leaseSignal !== leaseSignal || entry.version !== versions.get(uid));
      });
      while (outdated.length > 0) await this.load(outdated.splice(0, LOADED_AT_ONCE), versions);
    });
  }

  suspect(uid: string): void {
    const entry = this.polled.get(uid);
    if (entry) entry.suspectedAt = Date.now();
    this.bringForward(uid);
  }

  release(uid: string): void {
    this.polled.delete(uid);
    this.emit('released', uid);
  }

  private async onChange(change: ChangeNotice): Promise<void> {
    if (change.topic === 'missed') return this.reload();
    if (change.topic === 'secret') {
      this.recheckWhere(
        (record) =>
          record.namespace === change.namespace &&
          [loginSecretOf(record), record.spec.connection?.secretRef?.name].includes(change.name),
      );
    }
    if (change.topic !== 'cluster' || change.what === 'health' || change.what === 'event') return;
    this.sessions.recheck(change.uid);
    if (change.what !== 'deleted' && !this.ownership.leaseSignal(change.uid)) return;
    this.changed.add(change.uid);
    await this.serially(() => this.loadChanged());
  }

  /** Notifications that arrive during a load share the next load. */
  private async loadChanged(): Promise<void> {
    const uids = [...this.changed].slice(0, LOADED_AT_ONCE);
    for (const uid of uids) this.changed.delete(uid);
    if (uids.length > 0) await this.load(uids);
    for (const uid of uids) {
      this.sessions.recheck(uid);
      this.bringForward(uid, 'editedAt');
    }
  }

  private async load(uids: string[], versions?: Map<string, string>): Promise<void> {
    // Taken before the read, since another hub may still store a reading until this hub has the lease.
    const leaseSignals = uids.map((uid) => this.ownership.leaseSignal(uid));
    const records = await this.store.findEach(uids);
    for (const [index, uid] of uids.entries()) {
      const [record, leaseSignal] = [records[index], leaseSignals[index]];
      if (!record) this.drop(uid);
      else if (leaseSignal) this.track(record, leaseSignal, versions?.get(uid));
    }
  }

  /** Loads run one at a time, so that an older record never replaces a newer one. */
  private serially(load: () => Promise<void>): Promise<void> {
    return this.loads.run(load).catch((err: unknown) => this.log.warn({ err }, 'Cannot load clusters to poll'));
  }

  private track(record: ClusterRecord, leaseSignal: AbortSignal, version: string | undefined): void {
    const { uid, reading } = record;
    const entry = this.polled.get(uid);
    if (entry?.leaseSignal === leaseSignal) {
      // The reading held here may not have been written yet.
      Object.assign(entry, { record: Object.assign(record, { reading: entry.record.reading }), version });
      return;
    }
    // Another hub may have polled meanwhile, so what is held here is out of date.
    if (entry) this.release(uid);
    const { pollInterval } = this.settings;
    const isOverdue = this.hasStarted && Date.now() - +(reading?.observedAt ?? Infinity) > pollInterval;
    const dueAt = nextDueTime(uid, isOverdue ? Math.min(pollInterval, TAKEOVER_SPREAD_MS) : pollInterval, Date.now());
    this.polled.set(uid, { record, version, leaseSignal, dueAt, editedAt: Infinity, startedAt: 0, running: false });
  }

  private drop(uid: string): void {
    this.sessions.close(uid);
    this.release(uid);
  }

  private bringForward(uid: string, time: 'dueAt' | 'editedAt' = 'dueAt'): void {
    const entry = this.polled.get(uid);
    if (entry) entry[time] = Math.min(entry[time], Math.max(Date.now(), entry.startedAt + SHORTEST_GAP_MS));
  }

  private recheckWhere(matches: (record: ClusterRecord) => boolean): void {
    for (const [uid, { record, startedAt }] of this.polled) {
      // A cluster that has yet to be polled keeps its due time, or a restart would poll the whole fleet at once.
      if (startedAt === 0 || !matches(record)) continue;
      this.sessions.recheck(uid);
      this.bringForward(uid);
    }
  }
}
