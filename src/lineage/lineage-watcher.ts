import { Inject, Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import type { ClusterRecord } from '../clusters/cluster.entity.js';
import type { ReadingRecord } from '../clusters/reading.entity.js';
import { LOG, type Log } from '../config/log.js';
import { roundMsOf, SETTINGS, type Settings } from '../config/settings.js';
import { Ownership } from '../database/ownership.js';
import { hasQuorum } from '../etcd/survey.js';
import { EtcdSessions } from '../health/etcd-sessions.js';
import { HealthPoller } from '../health/health-poller.js';
import { Pace } from '../support/pace.js';
import { WorkQueue } from '../support/work-queue.js';
import { LandmarkStore } from './landmark-store.js';
import { Lineages } from './lineages.js';

/** The poll that last asked for a cluster to be traced. */
interface Asked {
  premise: string;
  revision: number;
  at: number;
  failed?: boolean;
}

/** A cluster that is being written to gets a new landmark after this many rounds of inspections. */
const RENEWAL_ROUNDS = 10;
const SPACING_MS = 20;
/** While the hub is short of CPU, polls come first. */
const YIELDING_SPACING_MS = 250;
const PRUNE_MS = 3_600_000;

/**
 * Traces a cluster's lineage whenever its data could have been replaced. That takes a restart of its members, so it is
 * enough to do so after a connection has dropped, and after any time in which the hub could not see the cluster.
 */
@Injectable()
export class LineageWatcher implements OnModuleInit, BeforeApplicationShutdown {
  private readonly asked = new Map<string, Asked>();
  private readonly pace = new Pace(() => (this.poller.hasBacklog ? YIELDING_SPACING_MS : SPACING_MS));
  private readonly queue = new WorkQueue({
    workersPerGroup: 4,
    work: (uid) => this.trace(uid),
    onError: (uid, err) => this.log.debug({ err, uid }, 'Cannot trace a lineage'),
  });

  constructor(
    private readonly poller: HealthPoller,
    private readonly sessions: EtcdSessions,
    private readonly lineages: Lineages,
    private readonly landmarks: LandmarkStore,
    private readonly ownership: Ownership,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.poller.on('polled', (cluster, reading) => this.follow(cluster, reading));
    this.poller.on('released', (uid) => this.asked.delete(uid));
    this.sessions.on('dropped', (uid) => this.asked.delete(uid));
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.asked.clear();
    this.pace.stop();
    await this.queue.stop();
  }

  @Interval('prune landmarks', PRUNE_MS)
  async prune(): Promise<void> {
    await this.ownership
      .run('landmarks', () => this.landmarks.prune())
      .catch((err: unknown) => this.log.debug({ err }, 'Cannot prune landmarks'));
  }

  private follow({ uid, namespace, generation, lineage }: ClusterRecord, reading: ReadingRecord): void {
    if (!hasQuorum(reading)) return void this.asked.delete(uid);
    const { clusterId, lastQuorum, reached } = reading.detail;
    const revision = lastQuorum?.revision ?? 0;
    const premise = `${generation} ${lineage?.since} ${clusterId} ${revision < (reached?.revision ?? 0)}`;
    const last = this.asked.get(uid);
    if (last?.premise === premise && !this.isOutdated(last, uid, reading)) return;
    this.asked.set(uid, { premise, revision, at: Date.now() });
    this.queue.wake(uid, namespace);
  }

  private isOutdated({ at, revision, failed }: Asked, uid: string, { detail }: ReadingRecord): boolean {
    const rounds = (Date.now() - at) / roundMsOf(this.settings);
    if (rounds < 1) return false;
    // Not every drop is reported. Behind a proxy that ends idle connections, this traces once a round.
    const hasReconnected = detail.members.some(
      ({ id }) => (this.sessions.memberClient(uid, id)?.connectedAt ?? 0) > at,
    );
    return failed === true || hasReconnected || (rounds > RENEWAL_ROUNDS && detail.lastQuorum?.revision !== revision);
  }

  private async trace(uid: string): Promise<undefined> {
    await this.pace.turn();
    const asked = this.asked.get(uid);
    if (!asked) return;
    try {
      const traced = await this.ownership.run(uid, () => this.lineages.trace(uid));
      asked.failed = traced?.isCurrent !== true;
    } catch (err) {
      asked.failed = true;
      this.log.debug({ err, uid }, 'Cannot trace a lineage');
    }
  }
}
