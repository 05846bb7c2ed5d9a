import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import type { EvacuationRequest, Evacuee } from '../../../api/evacuation.js';
import { ChangeFeed } from '../../../platform/database/change-feed.js';

export type StoredEvacuee = Evacuee & { uid: string };

export interface EvacuationRecord {
  context: string;
  request: EvacuationRequest;
  clusters: StoredEvacuee[];
  isCancelled: boolean;
  createdAt: Date;
  completedAt: Date | null;
}

// An evacuation in a database that was loaded from a dump may have been cancelled since, or be long over.
const FIND = `
  SELECT context, request, created_at AS "createdAt", completed_at AS "completedAt",
    is_cancelled OR (completed_at IS NULL AND database_identity IS DISTINCT FROM (SELECT identity FROM database_identity))
      AS "isCancelled",
    ARRAY(SELECT state FROM evacuees WHERE evacuees.context = evacuations.context ORDER BY place) AS clusters
  FROM evacuations WHERE context = $1`;

const INSERT = `
  WITH made AS (
    INSERT INTO evacuations (context, request, created_at, database_identity)
    VALUES ($1, $2, $3, (SELECT identity FROM database_identity)) RETURNING context)
  INSERT INTO evacuees SELECT context, place - 1, state
  FROM made, jsonb_array_elements($4) WITH ORDINALITY AS listed (state, place)`;

/** A new evacuation may take the place of a cancelled one during its pass. */
const IS_SAME = 'context = $1 AND created_at = $2';

@Injectable()
export class EvacuationStore {
  constructor(
    private readonly dataSource: DataSource,
    private readonly changes: ChangeFeed,
  ) {}

  async find(context: string, manager = this.dataSource.manager): Promise<EvacuationRecord | undefined> {
    return (await manager.query<EvacuationRecord[]>(FIND, [context]))[0];
  }

  async unfinished(): Promise<string[]> {
    const sql = 'SELECT context FROM evacuations WHERE completed_at IS NULL';
    return (await this.dataSource.query<EvacuationRecord[]>(sql)).map(({ context }) => context);
  }

  async replace(manager: EntityManager, { context, request, createdAt, clusters }: EvacuationRecord): Promise<void> {
    await manager.query('DELETE FROM evacuations WHERE context = $1', [context]);
    await manager.query(INSERT, [context, request, createdAt, JSON.stringify(clusters)]);
    await this.changes.publish(manager, { topic: 'evacuation', name: context });
  }

  async saveEvacuee(record: EvacuationRecord, evacuee: StoredEvacuee, changes: Partial<Evacuee>): Promise<void> {
    const sql = `UPDATE evacuees SET state = $4 WHERE context = (SELECT context FROM evacuations WHERE ${IS_SAME} FOR SHARE) AND place = $3`;
    await this.dataSource.query(sql, [
      record.context,
      record.createdAt,
      record.clusters.indexOf(evacuee),
      { ...evacuee, ...changes },
    ]);
    Object.assign(evacuee, changes);
  }

  async cancel(context: string): Promise<void> {
    const sql = 'UPDATE evacuations SET is_cancelled = true WHERE context = $1 AND completed_at IS NULL';
    await this.dataSource.query(sql, [context]);
  }

  async complete({ context, createdAt, isCancelled }: EvacuationRecord): Promise<void> {
    const sql = `UPDATE evacuations SET completed_at = $3, is_cancelled = $4 WHERE ${IS_SAME}`;
    await this.dataSource.query(sql, [context, createdAt, new Date(), isCancelled]);
  }
}
