import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { DataSource } from 'typeorm';
import { LOG, type Log } from '../../../platform/config/log.js';
import { ChangeFeed } from '../../../platform/database/change-feed.js';
import { Ownership } from '../../../platform/runtime/ownership.js';
import { SchedulesService } from './schedules.service.js';

const TICK_MS = 500;
/** The periodic recheck covers a lost notification, and a row that was locked. */
const RECHECK_MS = 60_000;

const OUTDATED = `
  SELECT backup_schedules.uid, NOT cluster_missing AS "clusterMissing" FROM backup_schedules
  LEFT JOIN clusters ON clusters.namespace = backup_schedules.namespace
    AND clusters.name = backup_schedules.spec #>> '{backupTemplate,source,cluster}' COLLATE "C"
  WHERE cluster_missing <> (clusters.uid IS NULL AND backup_schedules.spec #> '{backupTemplate,source}' ? 'cluster')
  FOR NO KEY UPDATE OF backup_schedules SKIP LOCKED`;

/** Marks the schedules whose cluster is not there, so that their status need not wait for a run to fail. */
@Injectable()
export class MissingClusterChecker implements OnApplicationBootstrap {
  private dueAt = 0;

  constructor(
    private readonly dataSource: DataSource,
    private readonly changes: ChangeFeed,
    private readonly ownership: Ownership,
    private readonly schedules: SchedulesService,
    @Inject(LOG) private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.changes.subscribe((change) => {
      if (change.topic === 'cluster' && (change.what === 'created' || change.what === 'deleted')) this.dueAt = 0;
    });
  }

  @Interval('mark schedules without a cluster', TICK_MS)
  async tick(): Promise<void> {
    if (Date.now() < this.dueAt || !this.ownership.leaseSignal('schedules')) return;
    this.dueAt = Date.now() + RECHECK_MS;
    await this.ownership
      .run('schedules', () => this.mark())
      .catch((err: unknown) => this.log.debug({ err }, 'Cannot mark the schedules without a cluster'));
  }

  private mark(): Promise<void> {
    return this.dataSource.transaction(async (manager) => {
      for (const { uid, clusterMissing } of await manager.query<{ uid: string; clusterMissing: boolean }[]>(OUTDATED)) {
        const schedule = await this.schedules.find({ uid }, manager);
        if (schedule) await this.schedules.save(schedule, { clusterMissing }, manager);
      }
    });
  }
}
