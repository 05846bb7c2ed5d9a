import {
  Inject,
  Injectable,
  type BeforeApplicationShutdown,
  type OnApplicationBootstrap,
  type OnModuleInit,
} from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import pLimit from 'p-limit';
import PgBoss from 'pg-boss';
import { DataSource, type EntityManager } from 'typeorm';
import { messageOf, StartupError } from '../../lib/errors.js';
import { LOG, type Log } from '../config/log.js';
import { SETTINGS, type Settings } from '../config/settings.js';
import { Telemetry } from '../config/telemetry.js';
import { ChangeFeed } from '../database/change-feed.js';
import { MIGRATION_LOCK } from '../database/locks.js';
import { SESSION_NAME } from '../database/session-name.js';
import { readJobStates } from './job-states.js';
import { Ownership } from './ownership.js';
import { QueueRunner, type JobRows, type JobWorker } from './queue-runner.js';

const QUEUES = ['backup', 'restore', 'operation'] as const;

export type QueueName = (typeof QUEUES)[number];

const SCHEMA = 'etcdhub_jobs';
const POLL_MS = 1000;
const SWEEP_MS = 60_000;
/** pg-boss never retries a job. After a crash, the sweep sends a new job at once, without waiting for the expiry. */
const QUEUE_OPTIONS = { policy: 'short', retryLimit: 0, expireInSeconds: 23 * 3600 } as const;

/**
 * Long work, queued in Postgres by pg-boss. A job holds only the UID of a record, and the record says what is left
 * to do. So a job that runs twice does no harm, and one that is lost is sent again.
 */
@Injectable()
export class JobQueue implements OnModuleInit, OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly boss: PgBoss;
  private readonly runners: QueueRunner[] = [];
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly dataSource: DataSource,
    private readonly changes: ChangeFeed,
    private readonly ownership: Ownership,
    telemetry: Telemetry,
    @Inject(SETTINGS) { databaseUrl }: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    const pool = { connectionString: databaseUrl, max: 2, connectionTimeoutMillis: 10_000, query_timeout: 30_000 };
    this.boss = new PgBoss({ ...pool, application_name: SESSION_NAME, schema: SCHEMA, schedule: false });
    this.boss.on('error', (err) => log.debug({ err }, 'The job queue cannot reach Postgres'));
    for (const queue of QUEUES)
      telemetry.watchQueue(
        queue,
        async () => (await this.boss.getQueueSize(queue)) + (this.runnerOf(queue)?.depth ?? 0),
      );
  }

  async onModuleInit(): Promise<void> {
    try {
      await this.dataSource.transaction(async (manager) => {
        await manager.query('SELECT pg_advisory_xact_lock($1, $2)', MIGRATION_LOCK);
        await this.boss.start();
        for (const name of QUEUES) await this.boss.createQueue(name, { name, ...QUEUE_OPTIONS });
      });
    } catch (error) {
      throw new StartupError(`Cannot set up the job queue in the schema ${SCHEMA}: ${messageOf(error)}.`);
    }
  }

  async onApplicationBootstrap(): Promise<void> {
    this.changes.subscribe((change) => {
      if (change.topic === 'missed') return this.sweep();
      if (change.topic !== 'job') return undefined;
      if (change.uid) this.runnerOf(change.queue)?.receive(change.uid);
      return this.poll();
    });
    this.ownership.onGained(() => void this.sweep());
    await this.sweep();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all(this.runners.map((runner) => runner.stop()));
    await this.boss.stop({ graceful: false }).catch(() => undefined);
  }

  /** Registers a queue's worker. Call this while the modules are being built. */
  registerWorker(queue: QueueName, worker: JobWorker): void {
    const rows: JobRows = {
      statesOf: (uids) => readJobStates(this.dataSource, queue, uids),
      forwardToOwner: (uid) => this.changes.publish(this.dataSource.manager, { topic: 'job', queue, uid }),
    };
    this.runners.push(new QueueRunner(this.boss, queue, worker, this.ownership, rows, this.log));
  }

  /** The job exists only if the transaction commits. */
  async send(manager: EntityManager, queue: QueueName, uid: string): Promise<void> {
    const db: PgBoss.Db = { executeSql: async (text, values) => ({ rows: await manager.query(text, values) }) };
    await this.boss.send(queue, { uid }, { db, singletonKey: uid });
    await this.changes.publish(manager, { topic: 'job' });
  }

  @Interval('poll jobs', POLL_MS)
  async poll(): Promise<void> {
    await Promise.all(this.runners.map((runner) => runner.fill()));
  }

  @Interval('sweep jobs', SWEEP_MS)
  sweep(): Promise<void> {
    return this.oneAtATime(async () => {
      for (const runner of this.runners) await runner.sweep();
    });
  }

  private runnerOf(queue: string | undefined): QueueRunner | undefined {
    return this.runners.find((runner) => runner.queue === queue);
  }
}
