import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import PgBoss from 'pg-boss';
import { DataSource, type EntityManager } from 'typeorm';
import { messageOf, StartupError } from '../../lib/errors.js';
import type { LeaseKey } from '../../lib/fence.js';
import { storableText } from '../../lib/words.js';
import { LOG, type Log } from '../config/log.js';
import { SETTINGS, type Settings } from '../config/settings.js';
import { ChangeFeed } from '../database/change-feed.js';
import { JOB_CLAIM_LOCK, MIGRATION_LOCK } from '../database/locks.js';
import { PostgresClient } from '../database/postgres-client.js';
import { SESSION_NAME } from '../database/session-name.js';
import type { Job } from './job.js';
import type { SlotHolder } from './slots.js';

const SCHEMA = 'etcdhub_jobs';
const JOBS = `${SCHEMA}.job`;
const PRIORITIES: Record<Job['priority'], number> = { urgent: 2, requested: 1, scheduled: 0 };
/** A running job is kept from expiring by its heartbeat. The sweep sends a job again after its last retry. */
const QUEUE_OPTIONS = { retryLimit: 100, retryDelay: 5, expireInSeconds: 23 * 3600 };

const DUE = "state < 'active' AND start_after <= now()";
const BUSY_QUEUES = `
  SELECT name FROM unnest($1::text[]) AS queue (name)
  WHERE EXISTS (SELECT FROM ${JOBS} WHERE name = queue.name AND (state = 'active' OR ${DUE}))`;
const RUNNING = `SELECT data FROM ${JOBS} WHERE name = $1 AND state = 'active'`;
// The next job of each namespace, in pg-boss's own order. The key is the namespace, and these queues do not limit by it.
const FIRST_IN_LINE = `
  SELECT id, data FROM (
    SELECT DISTINCT ON (singleton_key COLLATE "C") id, data, created_on FROM ${JOBS}
    WHERE name = $1 AND ${DUE} AND data ->> 'uid' <> ALL($2)
      AND (priority = ${PRIORITIES.urgent} OR coalesce(data ->> 'exclusiveKey' <> ALL($3), true))
    ORDER BY singleton_key COLLATE "C", priority DESC, created_on
  ) AS heads ORDER BY created_on`;
// The run reads its row afresh, and so does the work of every other job that is queued for that row.
const CLAIM = `
  WITH merged AS (DELETE FROM ${JOBS} WHERE name = $1 AND state < 'active' AND data ->> 'uid' = $3 AND id <> $2)
  UPDATE ${JOBS} SET state = 'active', started_on = now(), retry_count = retry_count + (state = 'retry')::int,
    data = data || jsonb_build_object('holder', $4::text, 'stalled', false)
  WHERE name = $1 AND id = $2`;
const HEARTBEAT = `
  UPDATE ${JOBS} SET started_on = now(), data = data || jsonb_build_object('stalled', id = ANY($4)),
    state = CASE WHEN id = ANY($3) THEN state ELSE 'created' END
  WHERE name = $1 AND state = 'active' AND (data ->> 'holder' = $2 OR data ->> 'holder' NOT IN (SELECT id::text FROM replicas))`;

export interface ClaimedJob extends Job {
  id: string;
}

/** Chooses among the first jobs of the namespaces, given the jobs that run. */
type Chooser = (waiting: ClaimedJob[], running: SlotHolder[]) => ClaimedJob | undefined;

/** pg-boss's name for a queue. */
function nameOf(queue: string): string {
  return `${queue}s`;
}

function bossDatabase(manager: EntityManager): PgBoss.Db {
  return { executeSql: async (text, values) => ({ rows: await manager.query(text, values) }) };
}

/**
 * The job queues. pg-boss keeps their order, priorities, delays and retries. It cannot fetch by namespace, so the hub
 * claims a job itself: it writes its lease into the job's row, and the claim ends with that lease.
 */
@Injectable()
export class JobStore implements OnApplicationShutdown {
  private readonly boss: PgBoss;

  constructor(
    private readonly dataSource: DataSource,
    private readonly changes: ChangeFeed,
    @Inject(SETTINGS) { databaseUrl }: Settings,
    @Inject(LOG) log: Log,
  ) {
    const pool = { connectionString: databaseUrl, max: 2, connectionTimeoutMillis: 10_000, query_timeout: 30_000 };
    const session = { Client: PostgresClient, application_name: SESSION_NAME };
    this.boss = new PgBoss({ ...pool, ...session, schema: SCHEMA, schedule: false });
    this.boss.on('error', (err) => log.debug({ err }, 'The job queue cannot reach Postgres'));
  }

  async open(queues: string[]): Promise<void> {
    try {
      await this.dataSource.transaction(async (manager) => {
        await manager.query('SELECT pg_advisory_xact_lock($1, $2)', MIGRATION_LOCK);
        await this.boss.start();
        for (const name of queues.map(nameOf)) await this.boss.createQueue(name, { name, ...QUEUE_OPTIONS });
      });
    } catch (error) {
      throw new StartupError(`Cannot set up the job queue in the schema ${SCHEMA}: ${messageOf(error)}.`);
    }
  }

  onApplicationShutdown(): Promise<void> {
    return this.boss.stop({ graceful: false }).catch(() => undefined);
  }

  /** The job exists only if the transaction commits. */
  async send(manager: EntityManager, queue: string, job: Job, delayMs = 0): Promise<void> {
    const options = {
      db: bossDatabase(manager),
      priority: PRIORITIES[job.priority],
      singletonKey: job.namespace,
      startAfter: delayMs / 1000,
    };
    await this.boss.send(nameOf(queue), job, options);
    if (delayMs === 0) await this.changes.publish(manager, { topic: 'job' });
  }

  /** Sends those of the jobs whose row has no job queued or running. */
  async sendMissing(queue: string, jobs: Job[]): Promise<void> {
    const sql = `SELECT data ->> 'uid' AS uid FROM ${JOBS} WHERE name = $1 AND state <= 'active'`;
    const known = new Set((await this.dataSource.query<Job[]>(sql, [nameOf(queue)])).map(({ uid }) => uid));
    for (const job of jobs) if (!known.has(job.uid)) await this.send(this.dataSource.manager, queue, job);
  }

  /** The queues that have a job due or running. None while a hub is alive that does not claim its jobs. */
  async busyAmong(queues: string[]): Promise<string[]> {
    const rows = await this.dataSource.query<{ name: string }[]>(BUSY_QUEUES, [queues.map(nameOf)]);
    return queues.filter((queue) => rows.some(({ name }) => name === nameOf(queue)));
  }

  /** Replicas claim in turn, so that together they keep to the fleet's limit. */
  claim(queue: string, lease: LeaseKey, choose: Chooser): Promise<ClaimedJob | undefined> {
    const name = nameOf(queue);
    return this.dataSource.transaction(async (manager) => {
      await manager.query('SELECT pg_advisory_xact_lock($1, $2)', JOB_CLAIM_LOCK);
      const running = (await manager.query<{ data: Job & SlotHolder }[]>(RUNNING, [name])).map(({ data }) => data);
      const taken = [running.map(({ uid }) => uid), running.flatMap(({ exclusiveKey }) => exclusiveKey ?? [])];
      const heads = await manager.query<{ id: string; data: Job }[]>(FIRST_IN_LINE, [name, ...taken]);
      const waiting = heads.map(({ id, data }) => ({ ...data, id }));
      const job = choose(waiting, running);
      if (job) await manager.query(CLAIM, [name, job.id, job.uid, lease.id]);
      return job;
    });
  }

  /** Notes which of this hub's jobs are stalled. Queues again any that it no longer runs, and those of dead hubs. */
  async heartbeat(queue: string, lease: LeaseKey, running: string[], stalled: string[]): Promise<void> {
    await this.dataSource.query(HEARTBEAT, [nameOf(queue), lease.id, running, stalled]);
  }

  /** Frees the job's slot. If `next` is given, it is queued in the same transaction. */
  finish(queue: string, { id }: ClaimedJob, next?: { job: Job; delayMs: number }): Promise<void> {
    return this.dataSource.transaction(async (manager) => {
      await this.boss.deleteJob(nameOf(queue), id, { db: bossDatabase(manager) });
      if (next) await this.send(manager, queue, next.job, next.delayMs);
      await this.changes.publish(manager, { topic: 'job' });
    });
  }

  /** Has pg-boss retry the job. */
  async fail(queue: string, { id }: ClaimedJob, cause: string): Promise<void> {
    const db = bossDatabase(this.dataSource.manager);
    await this.boss.fail(nameOf(queue), id, { message: storableText(cause) }, { db });
  }

  depth(queue: string): Promise<number> {
    return this.boss.getQueueSize(nameOf(queue));
  }
}
