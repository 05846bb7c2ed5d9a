import { Inject, Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { hasQuorum } from '../../clients/etcd/survey.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { inspectionRoundMsOf, SETTINGS, type Settings } from '../../platform/config/settings.js';
import { Ownership } from '../../platform/runtime/ownership.js';
import { RateLimiter } from '../../platform/runtime/rate-limiter.js';
import { WorkQueue } from '../../platform/runtime/work-queue.js';
import { EtcdSessionPool } from '../access/etcd-session-pool.js';
import { HealthPoller } from '../health/health-poller.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import type { ReadingRecord } from '../inventory/clusters/reading.entity.js';
import { LandmarkStore } from './landmark.store.js';
import { LineageTracer } from './lineage-tracer.js';

/** The poll that last asked for a cluster to be traced. */
interface TraceRequest {
  /** The inputs of the trace. A poll that changes them asks for a new trace. */
  cacheKey: string;
  revision: number;
  at: number;
  failed?: boolean;
}

/** A cluster that is being written to gets a new landmark after this many rounds of inspections. */
const RENEWAL_ROUNDS = 10;
const SPACING_MS = 20;
/** While the hub is short of CPU, traces slow down so that polls come first. */
const YIELDING_SPACING_MS = 250;
const PRUNE_MS = 3_600_000;

/**
 * Traces a cluster's lineage whenever its data could have been replaced. Replacing data restarts the members, so it is
 * enough to trace after a connection has dropped, and after any time in which the hub could not see the cluster.
 */
@Injectable()
export class LineageWatcher implements OnModuleInit, BeforeApplicationShutdown {
  private readonly requests = new Map<string, TraceRequest>();
  private readonly rateLimiter = new RateLimiter(() => (this.poller.hasBacklog ? YIELDING_SPACING_MS : SPACING_MS));
  private readonly queue = new WorkQueue({
    workersPerGroup: 4,
    work: (uid) => this.trace(uid),
    onError: (uid, err) => this.log.debug({ err, uid }, 'Cannot trace a lineage'),
  });

  constructor(
    private readonly poller: HealthPoller,
    private readonly sessions: EtcdSessionPool,
    private readonly lineages: LineageTracer,
    private readonly landmarks: LandmarkStore,
    private readonly ownership: Ownership,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.poller.on('polled', (cluster, reading) => this.follow(cluster, reading));
    this.poller.on('released', (uid) => this.requests.delete(uid));
    this.sessions.on('dropped', (uid) => this.requests.delete(uid));
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.requests.clear();
    this.rateLimiter.stop();
    await this.queue.stop();
  }

  @Interval('prune landmarks', PRUNE_MS)
  async prune(): Promise<void> {
    await this.ownership
      .run('landmarks', () => this.landmarks.prune())
      .catch((err: unknown) => this.log.debug({ err }, 'Cannot prune landmarks'));
  }

  private follow({ uid, namespace, generation, lineage }: ClusterRecord, reading: ReadingRecord): void {
    if (!hasQuorum(reading)) return void this.requests.delete(uid);
    const { clusterId, lastQuorum, reached } = reading.detail;
    const revision = lastQuorum?.revision ?? 0;
    const cacheKey = `${generation} ${lineage?.since} ${clusterId} ${revision < (reached?.revision ?? 0)}`;
    const last = this.requests.get(uid);
    if (last?.cacheKey === cacheKey && !this.isOutdated(last, uid, reading)) return;
    this.requests.set(uid, { cacheKey, revision, at: Date.now() });
    this.queue.wake(uid, namespace);
  }

  private isOutdated({ at, revision, failed }: TraceRequest, uid: string, { detail }: ReadingRecord): boolean {
    const rounds = (Date.now() - at) / inspectionRoundMsOf(this.settings);
    if (rounds < 1) return false;
    // Not every drop is reported. Behind a proxy that ends idle connections, this traces once a round.
    const hasReconnected = detail.members.some(
      ({ id }) => (this.sessions.memberClient(uid, id)?.connectedAt ?? 0) > at,
    );
    return failed === true || hasReconnected || (rounds > RENEWAL_ROUNDS && detail.lastQuorum?.revision !== revision);
  }

  private async trace(uid: string): Promise<undefined> {
    await this.rateLimiter.acquire();
    const request = this.requests.get(uid);
    if (!request) return;
    try {
      const traced = await this.ownership.run(uid, () => this.lineages.trace(uid));
      request.failed = traced?.isCurrent !== true;
    } catch (err) {
      request.failed = true;
      this.log.debug({ err, uid }, 'Cannot trace a lineage');
    }
  }
}
