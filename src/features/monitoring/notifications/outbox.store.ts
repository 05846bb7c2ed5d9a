import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { DataSource, type EntityManager } from 'typeorm';
import { ContextRecord } from '../../../core/inventory/contexts/context.entity.js';
import { NOTIFICATION_LOCK } from '../../../platform/database/locks.js';
import { lastFailedBackupSql } from '../../backups/index.js';
import { decide, type NoticeDecision, type NotifyRules } from './decide.js';
import type { Alert, Notice } from './notice.js';
import { subjectStatesOf } from './subject-states.js';

export interface QueuedNotice {
  id: string;
  content: Notice;
}

interface AlertRow {
  subject: string;
  content: Alert;
}

// Selects only the findings that may need a notice, so none whose alert already has the same severity.
const FINDINGS = `
  SELECT uid, findings.type, findings.severity, namespace, name AS cluster, context, message, remedy, since,
    unwell_since AS "unwellSince", health, stale_at >= $1 AS "isFresh",
    CASE WHEN findings.type = 'backupcheck' THEN ${lastFailedBackupSql('clusters.uid')} END AS "failedAt"
  FROM findings
  JOIN clusters ON uid = findings.cluster_uid
  LEFT JOIN readings ON readings.cluster_uid = uid
  LEFT JOIN alerts ON alerts.subject = uid::text AND alerts.type = findings.type
  WHERE findings.severity <> coalesce(alerts.severity, 'ok') AND (findings.severity <> 'unknown' OR findings.type = 'healthy')`;

const ORPHANED = `
  SELECT subject, content FROM alerts
  WHERE NOT EXISTS (SELECT FROM findings WHERE cluster_uid::text = subject AND findings.type = alerts.type)
    AND NOT EXISTS (SELECT FROM contexts WHERE 'context/' || name = subject)`;

const OPEN_ALERT = 'INSERT INTO alerts (subject, type, severity, content) VALUES ($1, $2, $3, $4)';

/** The alerts that are open, and the notices that have yet to be delivered. The two change together. */
@Injectable()
export class OutboxStore {
  constructor(private readonly dataSource: DataSource) {}

  /** Queues a notice for each difference between the findings and what has been announced. */
  fill(rules: NotifyRules, settledBefore: number): Promise<void> {
    return this.dataSource.transaction(async (manager) => {
      await manager.query('SELECT pg_advisory_xact_lock($1, $2)', NOTIFICATION_LOCK);
      const contexts = await manager.find(ContextRecord, { select: { name: true, status: true, createdAt: true } });
      const states = subjectStatesOf(contexts, await manager.query(FINDINGS, [new Date()]), settledBefore);
      const rows = await manager.query<AlertRow[]>('SELECT subject, content FROM alerts WHERE subject = ANY($1)', [
        states.map(([subject]) => subject),
      ]);
      const open = new Map(rows.map(({ subject, content }) => [`${subject} ${content.type}`, content]));
      // Orphaned alerts clear first, since a re-created cluster has the same alert labels as the deleted one.
      for (const { subject, content } of await manager.query<AlertRow[]>(ORPHANED))
        await this.queue(manager, subject, decide(content, undefined, rules));
      for (const [subject, state] of states)
        await this.queue(manager, subject, decide(open.get(`${subject} ${state.type}`), state, rules));
    });
  }

  async oldest(): Promise<QueuedNotice | undefined> {
    const sql = 'SELECT id, content FROM notifications ORDER BY id LIMIT 1';
    return (await this.dataSource.query<QueuedNotice[]>(sql))[0];
  }

  async remove({ id }: QueuedNotice): Promise<void> {
    await this.dataSource.query('DELETE FROM notifications WHERE id = $1', [id]);
  }

  /** Deletes the notices that were queued before `time`, and resolves to their number. */
  async dropBefore(time: Date): Promise<number> {
    const sql = 'DELETE FROM notifications WHERE created_at < $1';
    return (await this.dataSource.query<[unknown, number]>(sql, [time]))[1];
  }

  async depth(): Promise<number> {
    return (await this.dataSource.query<[{ depth: number }]>('SELECT count(*)::int AS depth FROM notifications'))[0]
      .depth;
  }

  async openAlerts(): Promise<Alert[]> {
    return (await this.dataSource.query<AlertRow[]>('SELECT content FROM alerts')).map(({ content }) => content);
  }

  private async queue(manager: EntityManager, subject: string, decision: NoticeDecision | undefined): Promise<void> {
    if (!decision) return;
    const { event, previousSeverity: _previous, ...alert } = decision;
    await manager.query('DELETE FROM alerts WHERE subject = $1 AND type = $2', [subject, alert.type]);
    if (event !== 'cleared') await manager.query(OPEN_ALERT, [subject, alert.type, alert.severity, alert]);
    const now = new Date();
    const notice: Notice = { id: randomUUID(), time: now.toISOString(), ...decision };
    await manager.query('INSERT INTO notifications (content, created_at) VALUES ($1, $2)', [notice, now]);
  }
}
