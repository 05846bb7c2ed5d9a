import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type pg from 'pg';
import { codeOf } from '../../../lib/errors.js';
import type { LeaseKey } from '../../../lib/fence.js';
import { findProcess } from '../../../lib/processes.js';
import { HUB_VERSION } from '../../../lib/version.js';
import { LOCK_NOT_AVAILABLE } from '../../database/locked-rows.js';
import { LEASE_LOCK_CLASS } from '../../database/locks.js';
import { SESSION_NAME } from '../../database/session-name.js';
import { LEASE_SECONDS } from './lease.js';

export interface ReplicaRow extends LeaseKey {
  host: string;
  pid: number;
  birth: string | null;
  sessionName: string;
  isExpired: boolean;
}

const EXPIRY = `clock_timestamp() + interval '${LEASE_SECONDS} seconds'`;

// A frozen hub may hold locks that everyone needs, or leave its notices unread until Postgres' queue is full.
const END_SESSIONS = `
  SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE pid <> pg_backend_pid() AND datname = current_database() AND usename = current_user AND (
    application_name = $1 AND (xact_start < clock_timestamp() - interval '3 seconds' OR wait_event = 'ClientWrite')
    OR pid IN (SELECT pid FROM pg_locks WHERE classid = ${LEASE_LOCK_CLASS} AND objid = $2 AND mode = 'ShareLock'))`;

const CLAIM = `
  UPDATE shards SET epoch = $1
  WHERE number IN (SELECT number FROM shards WHERE epoch IS NULL ORDER BY number LIMIT $2 FOR UPDATE SKIP LOCKED)
  RETURNING number`;

/** The tables `replicas` and `shards`. No transaction spans round trips, since a frozen hub would leave it open. */
export class ReplicaStore {
  constructor(private readonly client: pg.Client) {}

  async prepareSession(): Promise<void> {
    // A lease ends with its connection, so it need not outlive a crash of Postgres, nor wait for a busy disk.
    await this.client.query("SET synchronous_commit = off; SET lock_timeout = '1s'");
  }

  async join(): Promise<LeaseKey> {
    const id = randomUUID();
    const { rows } = await this.client.query<{ epoch: number }>(
      `INSERT INTO replicas (id, host, pid, birth, session_name, version, joined_at, expires_at, claims_jobs)
       VALUES ($1, $2, $3, $4, $5, $6, now(), ${EXPIRY}, true) RETURNING epoch`,
      [id, hostname(), process.pid, findProcess(process.pid)?.birth, SESSION_NAME, HUB_VERSION],
    );
    return { id, epoch: Number(rows[0]?.epoch) };
  }

  /** Returns false if the lease has expired. It then stays expired, since another hub may be removing the replica. */
  async renew({ id }: LeaseKey): Promise<boolean> {
    const renewal = `UPDATE replicas SET expires_at = ${EXPIRY} WHERE id = $1 AND expires_at > clock_timestamp()`;
    return (await this.client.query(renewal, [id])).rowCount === 1;
  }

  /** In the order of joining. */
  async list(): Promise<ReplicaRow[]> {
    const { rows } = await this.client.query<ReplicaRow>(
      `SELECT epoch, id, host, pid, birth, session_name AS "sessionName", expires_at <= clock_timestamp() AS "isExpired"
       FROM replicas ORDER BY epoch`,
    );
    return rows;
  }

  /** A hub that is restarted in place need not wait for its predecessor's lease to expire. */
  async isSeenDead({ host, pid, birth, sessionName }: ReplicaRow): Promise<boolean> {
    if (host !== hostname() || birth === null || findProcess(pid)?.birth === birth) return false;
    // Containers can share a host name without seeing each other's processes.
    const sessions = await this.client.query('SELECT FROM pg_stat_activity WHERE application_name = $1', [sessionName]);
    return sessions.rowCount === 0;
  }

  /** Frees a replica's shards, once no write that it began can commit. Returns false if that has to wait. */
  async remove({ epoch, id, sessionName }: ReplicaRow): Promise<boolean> {
    await this.client.query(END_SESSIONS, [sessionName === SESSION_NAME ? null : sessionName, epoch]);
    try {
      await this.client.query(
        `DELETE FROM replicas WHERE id = $2 AND (SELECT pg_advisory_xact_lock(${LEASE_LOCK_CLASS}, $1)) IS NOT NULL`,
        [epoch, id],
      );
      return true;
    } catch (error) {
      if (codeOf(error) === LOCK_NOT_AVAILABLE) return false;
      throw error;
    }
  }

  async claim({ epoch }: LeaseKey, count: number): Promise<number[]> {
    return (await this.client.query<{ number: number }>(CLAIM, [epoch, count])).rows.map(({ number }) => number);
  }

  async release({ epoch }: LeaseKey, numbers: number[]): Promise<void> {
    await this.client.query('UPDATE shards SET epoch = NULL WHERE epoch = $1 AND number = ANY($2)', [epoch, numbers]);
  }
}
