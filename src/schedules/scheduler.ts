import { Inject, Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { DataSource, type EntityManager } from 'typeorm';
import { BackupsService } from '../backups/backups.service.js';
import { LOG, type Log } from '../config/log.js';
import { SETTINGS, type Settings } from '../config/settings.js';
import { Inventory } from '../database/inventory.js';
import { Ownership } from '../database/ownership.js';
import { EventsService } from '../events/events.service.js';
import { SCHEDULE_LABEL } from '../resources/backup-schedule.js';
import { Drills } from '../restores/drills.js';
import { Refusal } from '../support/errors.js';
import { storableText } from '../support/words.js';
import { nextDue } from './due-times.js';
import type { ScheduleRecord } from './schedule.entity.js';
import { SchedulesService } from './schedules.service.js';

const TICK_MS = 500;

// A slot stays due while the last run goes on, and so is caught up once when that ends.
const RUN_DUE = `next_run_at <= $1 AND NOT EXISTS (
  SELECT FROM backups WHERE schedule_uid = backup_schedules.uid AND unfinished AND phase = 'BackingUp')`;
const DRILL_DUE = `next_drill_at <= $1 AND last_good IS NOT NULL AND NOT EXISTS (
  SELECT FROM restores JOIN backups ON backups.uid = backup_uid WHERE is_drill AND schedule_uid = backup_schedules.uid)`;

/** Starts the backups and drills that are due. Each is stored with the next due time, so no slot runs twice. */
@Injectable()
export class Scheduler implements BeforeApplicationShutdown {
  private ticking?: Promise<void>;

  constructor(
    private readonly dataSource: DataSource,
    private readonly inventory: Inventory,
    private readonly ownership: Ownership,
    private readonly schedules: SchedulesService,
    private readonly backups: BackupsService,
    private readonly drills: Drills,
    private readonly events: EventsService,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  async beforeApplicationShutdown(): Promise<void> {
    await this.ticking;
  }

  @Interval('start what is due', TICK_MS)
  tick(): void {
    this.ticking ??= this.ownership
      .run('schedules', () => this.startAllDue())
      .catch((err: unknown) => this.log.debug({ err }, 'Cannot read the schedules'))
      .finally(() => (this.ticking = undefined));
  }

  private async startAllDue(): Promise<void> {
    await this.forEachDue(RUN_DUE, 'next_run_at', null, (manager, schedule) => this.startBackup(manager, schedule));
    // Each drill runs an etcd of its own, so their number is bounded like that of the backups.
    const room = this.settings.backupConcurrency - (await this.drills.running(this.dataSource.manager));
    if (room > 0)
      await this.forEachDue(DRILL_DUE, 'next_drill_at', room, (manager, schedule) =>
        this.startDrill(manager, schedule),
      );
  }

  private async forEachDue(
    isDue: string,
    order: string,
    limit: number | null,
    start: (manager: EntityManager, schedule: ScheduleRecord) => Promise<void>,
  ): Promise<void> {
    const select = `SELECT uid, namespace FROM backup_schedules WHERE ${isDue}`;
    const due = await this.dataSource.query<{ uid: string; namespace: string }[]>(
      `${select} ORDER BY ${order} LIMIT $2`,
      [new Date(), limit],
    );
    const busy = new Set<string>();
    for (const { uid, namespace } of due) {
      if (!this.ownership.tenure('schedules')) return;
      if (busy.has(namespace)) continue;
      const done = await this.inventory
        .changeUnlessBusy({ namespace }, async (manager) => {
          const stillDue = await manager.query<unknown[]>(`${select} AND uid = $2`, [new Date(), uid]);
          const schedule = stillDue.length > 0 && (await this.schedules.find({ uid }, manager));
          if (schedule) await start(manager, schedule);
        })
        .catch((err: unknown) => this.log.warn({ err, uid }, 'Cannot start what a schedule has due'));
      if (done === false) busy.add(namespace);
    }
  }

  private async startBackup(manager: EntityManager, schedule: ScheduleRecord): Promise<void> {
    const { uid, namespace, name, labels, annotations, spec } = schedule;
    const now = new Date();
    const time = now.toISOString();
    let lastRun: ScheduleRecord['lastRun'];
    try {
      const metadata = { namespace, name, labels: { ...labels, [SCHEDULE_LABEL]: name }, annotations };
      const backup = await this.backups.start(manager, metadata, now, spec.backupTemplate, { scheduleUid: uid });
      lastRun = { time, backup: backup.name, trouble: schedule.lastRun?.trouble };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const trouble = { reason: 'BackupFailed', message: storableText(error.problems[0]?.message ?? error.message) };
      if (trouble.message !== schedule.lastRun?.trouble?.message)
        await this.events.record(schedule, { type: 'Warning', ...trouble }, manager, 'schedule');
      lastRun = { time, trouble };
    }
    // From a fresh look at the clock, so that the next backup's time stamp cannot be this one's.
    await this.schedules.save(schedule, { lastRun, nextRunAt: nextDue(schedule, spec.schedule, new Date()) }, manager);
  }

  private async startDrill(manager: EntityManager, schedule: ScheduleRecord): Promise<void> {
    const { schedule: cron, ...place } = schedule.spec.drill ?? {};
    const now = new Date();
    await this.schedules.save(schedule, { nextDrillAt: nextDue(schedule, cron, now) }, manager);
    const backup = await this.backups.lastGood({ scheduleUid: schedule.uid }, manager);
    if (!backup) return;
    try {
      await this.drills.start(manager, backup, place);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const [message, time] = [storableText(`It could not start. ${error.message}`), now.toISOString()];
      const lastDrill = {
        phase: 'Failed',
        message,
        backup: backup.name,
        startTime: time,
        completionTime: time,
      } as const;
      await this.schedules.save(schedule, { lastDrill }, manager);
      await this.events.record(schedule, { type: 'Warning', reason: 'DrillFailed', message }, manager, 'schedule');
    }
  }
}
