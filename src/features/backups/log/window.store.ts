import { Injectable } from '@nestjs/common';
import { DataSource, In, IsNull, Raw, type EntityManager, type FindOptionsWhere } from 'typeorm';
import type { ObjectName } from '../../../api/metadata.js';
import type { Activity, RecoveryWindow } from '../../../api/recovery-window.js';
import { ChangeFeed } from '../../../platform/database/change-feed.js';
import type { Checkpoint } from './checkpoint.js';
import { WindowBase, WindowRecord, type WindowEnding } from './window.entity.js';

/** As a `RecoveryWindow[]`, or NULL. A window shows once it has a base. */
export function shownWindowsSql(condition: string): string {
  return `(
    SELECT jsonb_agg(jsonb_strip_nulls(jsonb_build_object(
      'fromTime', base ->> 'time', 'toTime', greatest(to_time, base ->> 'time'),
      'fromRevision', base #> '{facts,revision}', 'toRevision', head -> 'revision',
      'verifiedRevision', proof -> 'verifiedRevision', 'lineage', manifest -> 'lineage', 'endCause', ending -> 'cause'
    )) ORDER BY shown.created_at DESC)
    FROM recovery_windows AS shown, LATERAL (
      SELECT record AS base FROM window_bases WHERE window_uid = shown.uid AND is_stored AND NOT is_damaged
      ORDER BY taken_at LIMIT 1) AS first_base
    WHERE ${condition})`;
}

const ADVANCE = `
  WITH advanced AS (
    UPDATE recovery_windows SET head = $2::jsonb, to_time = greatest(to_time, $3)
    WHERE uid = $1 AND (head -> 'index') < ($2::jsonb -> 'index') RETURNING uid
  )
  INSERT INTO window_activity SELECT uid, counted.* FROM advanced,
    jsonb_to_recordset($4) AS counted (minute timestamptz, puts int, deletes int)
  ON CONFLICT (window_uid, minute) DO UPDATE
  SET puts = window_activity.puts + excluded.puts, deletes = window_activity.deletes + excluded.deletes`;

// A row that is locked waits for its next heartbeat.
const EXTEND = `
  UPDATE recovery_windows SET to_time = greatest(to_time, "toTime")
  FROM jsonb_to_recordset($1) AS quiet (uid uuid, "toTime" text)
  WHERE recovery_windows.uid = quiet.uid AND recovery_windows.uid IN (
    SELECT uid FROM recovery_windows WHERE uid = ANY($2) AND ending IS NULL FOR NO KEY UPDATE SKIP LOCKED)`;

// Two schedules of one cluster count the same writes.
const ACTIVITY = `
  SELECT to_timestamp(floor(extract(epoch FROM minute) / $5) * $5) AS time, sum(puts)::float8 AS puts, sum(deletes)::float8 AS deletes
  FROM (
    SELECT minute, max(puts) AS puts, max(deletes) AS deletes FROM (
      SELECT minute, sum(puts) AS puts, sum(deletes) AS deletes FROM window_activity JOIN recovery_windows ON uid = window_uid
      WHERE namespace = $1 AND cluster = $2 AND minute > $3::timestamptz - interval '1 minute' AND minute <= $4
      GROUP BY minute, schedule_uid) AS of_schedule
    GROUP BY minute) AS of_cluster
  GROUP BY 1 ORDER BY 1`;

const BEING_RESTORED = `SELECT FROM restores WHERE phase = 'Pending' AND work #>> '{point,window}' = $1 LIMIT 1`;

export interface QuietWindow {
  uid: string;
  toTime: string;
}

@Injectable()
export class WindowStore {
  constructor(
    private readonly dataSource: DataSource,
    private readonly changes: ChangeFeed,
  ) {}

  /** For work outside a transaction. */
  get manager(): EntityManager {
    return this.dataSource.manager;
  }

  /** Newest first, with their bases. */
  async all(where: FindOptionsWhere<WindowRecord>, manager = this.manager): Promise<WindowRecord[]> {
    const windows = await manager.find(WindowRecord, { where, order: { createdAt: 'DESC' } });
    const ofThese = { where: { windowUid: In(windows.map(({ uid }) => uid)) }, order: { takenAt: 'ASC' } } as const;
    const bases = windows.length > 0 ? await manager.find(WindowBase, ofThese) : [];
    for (const window of windows) window.bases = bases.filter(({ windowUid }) => windowUid === window.uid);
    return windows;
  }

  async find(uid: string, manager?: EntityManager): Promise<WindowRecord | undefined> {
    return (await this.all({ uid }, manager))[0];
  }

  async openOf(scheduleUid: string): Promise<WindowRecord | undefined> {
    return (await this.all({ scheduleUid, ending: IsNull() }))[0];
  }

  /** A record in a tenant's bucket can name any backup, so only the backup's own namespace counts. */
  async withBase(
    { uid: backupUid, namespace }: { uid: string; namespace: string },
    manager = this.manager,
  ): Promise<WindowRecord[]> {
    const bases = await manager.findBy(WindowBase, { backupUid });
    return bases.length > 0 ? this.all({ namespace, uid: In(bases.map(({ windowUid }) => windowUid)) }, manager) : [];
  }

  keys(where: FindOptionsWhere<WindowRecord>): Promise<Pick<WindowRecord, 'uid' | 'namespace'>[]> {
    return this.manager.find(WindowRecord, { where, select: { uid: true, namespace: true } });
  }

  /** The windows whose proof has work left: all of them, or the one with this UID. */
  beingProven(uid?: string): Promise<Pick<WindowRecord, 'uid' | 'namespace'>[]> {
    const sql =
      "SELECT uid, namespace FROM recovery_windows WHERE (is_proof_due OR proof ? 'pending') AND uid = coalesce($1, uid)";
    return this.dataSource.query(sql, [uid]);
  }

  async shownOf(scheduleUid: string, manager = this.manager): Promise<RecoveryWindow[] | undefined> {
    const sql = `SELECT ${shownWindowsSql('schedule_uid = $1')} AS windows`;
    return (await manager.query<{ windows: RecoveryWindow[] | null }[]>(sql, [scheduleUid]))[0]?.windows ?? undefined;
  }

  async insert({ bases, ...window }: WindowRecord, manager: EntityManager): Promise<void> {
    await manager.insert<object>(WindowRecord, window);
    for (const base of bases) await this.saveBase(base, manager);
    await this.wake(window, manager);
  }

  /** Changes the row and `window`, and wakes the window's keeper. */
  async save(window: WindowRecord, columns: Partial<WindowRecord>, manager = this.manager): Promise<void> {
    await manager.update<object>(WindowRecord, window.uid, columns);
    await this.wake(Object.assign(window, columns), manager);
  }

  /** Resolves to whether the ending was stored. The first one stands, unless the window turns out to be unsound. */
  async close(window: WindowRecord, ending: WindowEnding, manager: EntityManager): Promise<boolean> {
    const earlier =
      ending.fault === 'Unsound' ? Raw((column) => `${column} ->> 'fault' IS DISTINCT FROM 'Unsound'`) : IsNull();
    const { affected } = await manager.update(WindowRecord, { uid: window.uid, ending: earlier }, { ending });
    await this.wake(Object.assign(window, { ending }), manager);
    return affected === 1;
  }

  async forget({ uid }: WindowRecord, manager = this.manager): Promise<void> {
    await manager.delete(WindowRecord, uid);
  }

  wake({ uid }: { uid: string }, manager = this.manager): Promise<void> {
    return this.changes.publish(manager, { topic: 'window', uid });
  }

  /** Asks the hub that records the window to store what it has at once. */
  hurry({ uid }: WindowRecord): Promise<void> {
    return this.changes.publish(this.manager, { topic: 'window', uid, hurry: true });
  }

  /** Does nothing if the window has the segment already. */
  async advance({ uid }: WindowRecord, { head, toTime, activity }: Checkpoint): Promise<void> {
    await this.dataSource.query(ADVANCE, [uid, head, toTime, JSON.stringify(activity)]);
  }

  async extend(windows: QuietWindow[]): Promise<void> {
    const rows = windows.map(({ uid, toTime }) => ({ uid, toTime }));
    await this.dataSource.query(EXTEND, [JSON.stringify(rows), rows.map(({ uid }) => uid)]);
  }

  async saveBase(base: WindowBase, manager = this.manager): Promise<void> {
    await manager.upsert<object>(WindowBase, base, ['windowUid', 'backupUid']);
  }

  /** Resolves to whether the base is still there. */
  async updateBase(
    { windowUid, backupUid }: WindowBase,
    columns: Partial<WindowBase>,
    manager = this.manager,
  ): Promise<boolean> {
    return (await manager.update<object>(WindowBase, { windowUid, backupUid }, columns)).affected === 1;
  }

  async forgetBase({ windowUid, backupUid }: WindowBase, manager = this.manager): Promise<void> {
    await manager.delete(WindowBase, { windowUid, backupUid });
  }

  async activity(
    { namespace, name }: ObjectName,
    since: Date,
    until: Date,
    stepSeconds: number,
  ): Promise<Activity['items']> {
    const values = [namespace, name, since, until, stepSeconds];
    const rows = await this.dataSource.query<{ time: Date; puts: number; deletes: number }[]>(ACTIVITY, values);
    return rows.map((row) => ({ ...row, time: row.time.toISOString() }));
  }

  async forgetActivity({ uid }: WindowRecord, before: Date): Promise<void> {
    const sql = "DELETE FROM window_activity WHERE window_uid = $1 AND minute <= $2::timestamptz - interval '1 minute'";
    await this.dataSource.query(sql, [uid, before]);
  }

  async isBeingRestored({ uid }: WindowRecord): Promise<boolean> {
    return (await this.dataSource.query<unknown[]>(BEING_RESTORED, [uid])).length > 0;
  }
}
