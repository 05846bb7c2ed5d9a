import { Injectable } from '@nestjs/common';
import { JsonContains, MoreThan } from 'typeorm';
import { Inventory } from '../../../platform/database/inventory.js';
import { BackupRecord } from '../backup.entity.js';
import { BackupsService } from '../backups.service.js';
import { backupMetadataOf, type ScheduleRecord } from '../schedules/schedule.entity.js';
import type { WindowRecord } from './window.entity.js';
import { WindowStore } from './window.store.js';

const HOUR_MS = 3_600_000;
const RUNNING_MS = 10_000;

function lacksBase({ bases, baseWantedAt, ending }: WindowRecord): boolean {
  return !ending && !bases.some(({ isDamaged, takenAt }) => !isDamaged && +takenAt >= +(baseWantedAt ?? 0));
}

/** Takes the backups that a window needs outside the schedule's own times: its first, and one after a change of users. */
@Injectable()
export class BaseTaker {
  constructor(
    private readonly inventory: Inventory,
    private readonly backups: BackupsService,
    private readonly windows: WindowStore,
  ) {}

  /** Resolves to the delay before it should be called again, if any. */
  async takeIfNeeded(seen: WindowRecord, schedule: ScheduleRecord): Promise<number | undefined> {
    if (!lacksBase(seen) || schedule.spec.paused) return undefined;
    const { uid: scheduleUid, secretNamespace, spec } = schedule;
    return this.inventory.change(schedule, async (manager) => {
      const window = await this.windows.find(seen.uid, manager);
      if (!window || !lacksBase(window)) return undefined;
      if (await manager.existsBy(BackupRecord, { scheduleUid, phase: 'BackingUp', unfinished: true }))
        return RUNNING_MS;
      const where = {
        scheduleUid,
        work: JsonContains({ forLog: true }),
        createdAt: MoreThan(new Date(Date.now() - 24 * HOUR_MS)),
      };
      const recent = await manager.find(BackupRecord, {
        where,
        select: { createdAt: true },
        order: { createdAt: 'DESC' },
      });
      // Each in a day doubles the pause, so that users who change all the time do not cause one snapshot after another.
      const waitMs = +(recent[0]?.createdAt ?? 0) + Math.min(500 * 2 ** recent.length, HOUR_MS) - Date.now();
      if (waitMs > 0) return waitMs;
      const initiator = { scheduleUid, secretNamespace, forLog: true } as const;
      await this.backups.start(manager, backupMetadataOf(schedule), new Date(), spec.backupTemplate, initiator);
      return RUNNING_MS;
    });
  }
}
