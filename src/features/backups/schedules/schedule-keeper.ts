import { Injectable } from '@nestjs/common';
import { IsNull, type EntityManager } from 'typeorm';
import type { ScheduleSpec } from '../../../api/backup-schedule.js';
import type { NewEvent } from '../../../api/cluster-status.js';
import { EventStore } from '../../../core/inventory/events/event.store.js';
import { count, listOf } from '../../../lib/words.js';
import { isUnconfirmed } from '../../../platform/database/restored-dump.js';
import { summaryOf } from '../backup-view.js';
import { BackupRecord, isGood } from '../backup.entity.js';
import { BackupsService } from '../backups.service.js';
import { BaseTracker } from '../log/base-tracker.js';
import { expiredBackups } from './retention.js';
import { shortRetentionOf } from './schedule-wording.js';
import type { LastRun, ScheduleRecord } from './schedule.entity.js';
import { ScheduleStore } from './schedule.store.js';

/** Failed backups have no stored object. A few are kept to show what went wrong. */
const FAILED_KEPT = 10;
/** Bounds one transaction. The other expired backups go after the next good backups. */
const MAX_EXPIRED_AT_ONCE = 200;

function troubleWith({ name, phase, flag, work }: BackupRecord): LastRun['trouble'] {
  if (phase === 'Failed') return { reason: 'BackupFailed', message: `${name}: ${work.message}` };
  return flag ? { reason: 'BackupFlagged', message: `${name}: ${flag.message}` } : undefined;
}

/** Follows a schedule's backups: keeps the schedule's status up to date, and applies its retention. */
@Injectable()
export class ScheduleKeeper {
  constructor(
    private readonly schedules: ScheduleStore,
    private readonly backups: BackupsService,
    private readonly events: EventStore,
    private readonly bases: BaseTracker,
  ) {
    // `bases` has subscribed before, so it knows a new base by the time that retention runs.
    backups.onChanged((manager, backup, completed) => this.follow(manager, backup, completed));
  }

  /** The backup is about to be forgotten, so its schedule keeps the word of what stays in the store. */
  async noteNotErased(manager: EntityManager, { scheduleUid }: BackupRecord, event: NewEvent): Promise<void> {
    const schedule = scheduleUid && (await this.schedules.find({ uid: scheduleUid }, manager));
    if (!schedule) return;
    await this.events.record(schedule, event, manager, 'schedule');
    const lastRun = schedule.lastRun && { ...schedule.lastRun, retentionRemark: event.message };
    await this.schedules.save(schedule, { lastRun }, manager);
  }

  private async follow(manager: EntityManager, backup: BackupRecord, completed: boolean): Promise<void> {
    const schedule = backup.scheduleUid && (await this.schedules.find({ uid: backup.scheduleUid }, manager));
    if (!schedule) return;
    const { spec, lastRun, lastDrill } = schedule;
    const columns: Partial<ScheduleRecord> = {
      lastGood: summaryOf(await this.backups.store.lastGood(manager, { scheduleUid: schedule.uid })),
    };
    if (lastRun?.backup === backup.name && !backup.deletionRequestedAt)
      columns.lastRun = { ...lastRun, trouble: troubleWith(backup) };
    // While a drill runs, the last result stands.
    if (backup.drill?.completionTime && backup.drill.completionTime >= (lastDrill?.completionTime ?? ''))
      columns.lastDrill = backup.drill;
    const isNewGood = completed && isGood(backup);
    if (isNewGood && spec.drill && !spec.drill.schedule && !spec.paused) columns.nextDrillAt = new Date();
    const retentionHeld = isNewGood && spec.retention !== undefined && (await isUnconfirmed(manager, schedule.uid));
    if (isNewGood && columns.lastRun) columns.lastRun.retentionHeld = retentionHeld;
    // Such a schedule is refused when it is applied, and may have been stored before that rule.
    const short = isNewGood ? shortRetentionOf(spec, new Date()) : undefined;
    if (short?.isMistake && columns.lastRun)
      columns.lastRun.retentionRemark = `Its maxAge removes nothing: ${short.message}`;
    await this.schedules.save(schedule, columns, manager);

    const retention = short?.isMistake ? { ...spec.retention, maxAge: undefined } : spec.retention;
    if (isNewGood && !retentionHeld && retention) await this.prune(manager, schedule, retention);
    if (backup.phase === 'Failed' && !backup.deletionRequestedAt) await this.dropOldFailures(manager, schedule);
  }

  private async prune(
    manager: EntityManager,
    schedule: ScheduleRecord,
    retention: NonNullable<ScheduleSpec['retention']>,
  ): Promise<void> {
    const { drill: drills } = schedule.spec;
    const own = await manager.find(BackupRecord, {
      select: { uid: true, source: true, lineage: true, takenAt: true, flag: true, drill: true },
      where: { scheduleUid: schedule.uid, phase: 'Completed', deletionRequestedAt: IsNull() },
      order: { takenAt: 'ASC' },
    });
    const kept = own.map(({ takenAt, flag, drill, ...identity }) => ({
      ...identity,
      takenAt: takenAt ?? new Date(),
      good: !flag,
      holdsData: flag?.reason !== 'Empty' && flag?.reason !== 'Damaged',
      proven: drills !== undefined && drill?.phase === 'Passed',
    }));
    const names: string[] = [];
    const needed = await this.bases.neededBy(schedule.uid, manager);
    const expired = expiredBackups(kept, retention, new Date(), schedule.spec.timeZone).filter(
      ({ uid }) => !needed.has(uid),
    );
    for (const { uid } of expired.slice(0, MAX_EXPIRED_AT_ONCE)) {
      const backup = await manager.findOneByOrFail(BackupRecord, { uid });
      const spec = { ...backup.spec, deletionPolicy: 'Delete' } as const;
      await this.backups.edit(manager, backup, { spec, deletionRequestedAt: new Date() });
      names.push(backup.name);
    }
    const message = `Removing ${count(names.length, 'backup')} that retention no longer keeps: ${listOf(names)}`;
    if (names.length > 0)
      await this.events.record(schedule, { type: 'Normal', reason: 'BackupsExpired', message }, manager, 'schedule');
  }

  private async dropOldFailures(manager: EntityManager, { uid }: ScheduleRecord): Promise<void> {
    const where = { scheduleUid: uid, phase: 'Failed', unfinished: false } as const;
    for (const old of await manager.find(BackupRecord, { where, order: { createdAt: 'DESC' }, skip: FAILED_KEPT }))
      await this.backups.store.forget(manager, old);
  }
}
