import { Inject, Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { DataSource, type EntityManager } from 'typeorm';
import { SCHEDULE_LABEL } from '../../../api/backup-schedule.js';
import { EventsService } from '../../../core/inventory/events/event.store.js';
import { Refusal } from '../../../lib/errors.js';
import { storableText } from '../../../lib/words.js';
import { LOG, type Log } from '../../../platform/config/log.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { Inventory } from '../../../platform/database/inventory.js';
import { Ownership } from '../../../platform/runtime/ownership.js';
import { nextToStart, type SlotHolder, type SlotRequest } from '../../../platform/runtime/slots.js';
import { BackupsService } from '../backups.service.js';
import { DrillStarter } from '../restores/drill-starter.js';
import { nextDue } from './due-times.js';
import type { ScheduleRecord } from './schedule.entity.js';
import { SchedulesService } from './schedules.service.js';

const TICK_MS = 500;

// A slot stays due while the previous backup runs, and so is caught up once when that backup ends.
const RUN_DUE = `next_run_at <= $1 AND NOT EXISTS (
  SELECT FROM backups WHERE schedule_uid = backup_schedules.uid AND unfinished AND phase = 'BackingUp')`;
const DRILL_DUE = `next_drill_at <= $1 AND last_good IS NOT NULL AND NOT EXISTS (
  SELECT FROM restores JOIN backups ON backups.uid = backup_uid WHERE is_drill AND schedule_uid = backup_schedules.uid)`;
// Leaves out drills that only wait on their context, so that a dead context holds up no other drill.
const RUNNING_DRILLS = `
  SELECT namespace, created_at < now() - interval '10 minutes' AS stalled FROM restores
  WHERE is_drill AND work ->> 'reason' NOT IN ('ContextUnreachable', 'CleaningUp')`;

type Due = SlotRequest & { uid: string };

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
    private readonly drills: DrillStarter,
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
    const runs = await this.findDue(RUN_DUE, 'next_run_at');
    await this.startEach(runs, RUN_DUE, (manager, schedule) => this.startBackup(manager, schedule));
    const drills = await this.withinSlots(await this.findDue(DRILL_DUE, 'next_drill_at'));
    await this.startEach(drills, DRILL_DUE, (manager, schedule) => this.startDrill(manager, schedule));
  }

  private findDue(isDue: string, order: string): Promise<Due[]> {
    const sql = `SELECT uid, namespace, 'scheduled' AS priority FROM backup_schedules WHERE ${isDue} ORDER BY ${order}`;
    return this.dataSource.query<Due[]>(sql, [new Date()]);
  }

  /** Each drill runs an etcd of its own, so drills share concurrency slots as backups do. */
  private async withinSlots(due: Due[]): Promise<Due[]> {
    if (due.length === 0) return [];
    const [waiting, chosen] = [new Set(due), [] as Due[]];
    const holders = await this.dataSource.query<SlotHolder[]>(RUNNING_DRILLS);
    for (;;) {
      const next = nextToStart(waiting, holders, this.settings.backupConcurrency);
      if (!next) return chosen;
      waiting.delete(next);
      chosen.push(next);
      holders.push({ namespace: next.namespace, stalled: false });
    }
  }

  private async startEach(
    due: Due[],
    isDue: string,
    start: (manager: EntityManager, schedule: ScheduleRecord) => Promise<void>,
  ): Promise<void> {
    const select = `SELECT uid FROM backup_schedules WHERE ${isDue}`;
    const busy = new Set<string>();
    for (const { uid, namespace } of due) {
      if (!this.ownership.leaseSignal('schedules')) return;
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
      lastRun = { ...schedule.lastRun, time, backup: backup.name };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const trouble = { reason: 'BackupFailed', message: storableText(error.problems[0]?.message ?? error.message) };
      if (trouble.message !== schedule.lastRun?.trouble?.message)
        await this.events.record(schedule, { type: 'Warning', ...trouble }, manager, 'schedule');
      lastRun = { time, trouble };
    }
    // The clock is read again, so that the next backup cannot get this backup's time stamp.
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
