import { Inject, Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { EventStore } from '../../../core/inventory/events/event.store.js';
import { Refusal } from '../../../lib/errors.js';
import { storableText } from '../../../lib/words.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { Inventory } from '../../../platform/database/inventory.js';
import { ControlLoop, LoopRuntime } from '../../../platform/runtime/control-loop.js';
import { nextToStart } from '../../../platform/runtime/slots.js';
import { BackupsService } from '../backups.service.js';
import { DrillStarter } from '../restores/drill-starter.js';
import { RestoreStore } from '../restores/restore.store.js';
import { nextDue } from './due-times.js';
import { backupMetadataOf, type ScheduleRecord } from './schedule.entity.js';
import { ScheduleStore, type DueSchedule, type ScheduleTask } from './schedule.store.js';

const TICK_MS = 500;

/** Starts the backups and drills that are due. Each is stored with the next due time, so no slot runs twice. */
@Injectable()
export class Scheduler extends ControlLoop {
  constructor(
    runtime: LoopRuntime,
    private readonly restores: RestoreStore,
    private readonly inventory: Inventory,

    private readonly schedules: ScheduleStore,
    private readonly backups: BackupsService,
    private readonly drills: DrillStarter,
    private readonly events: EventStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {
    super(runtime, { name: 'schedules' });
  }

  protected async reconcile(_key: string, leaseSignal: AbortSignal): Promise<number> {
    await this.startEach('run', await this.schedules.due('run'), leaseSignal);
    await this.startEach('drill', await this.withinSlots(await this.schedules.due('drill')), leaseSignal);
    return TICK_MS;
  }

  /** Each drill runs an etcd of its own, so drills share concurrency slots as backups do. */
  private async withinSlots(due: DueSchedule[]): Promise<DueSchedule[]> {
    if (due.length === 0) return [];
    const [waiting, chosen] = [new Set(due), [] as DueSchedule[]];
    const holders = await this.restores.runningDrills();
    for (;;) {
      const next = nextToStart(waiting, holders, this.settings.backupConcurrency);
      if (!next) return chosen;
      waiting.delete(next);
      chosen.push(next);
      holders.push({ namespace: next.namespace, stalled: false });
    }
  }

  private async startEach(task: ScheduleTask, due: DueSchedule[], leaseSignal: AbortSignal): Promise<void> {
    const busy = new Set<string>();
    for (const { uid, namespace } of due) {
      if (leaseSignal.aborted) return;
      if (busy.has(namespace)) continue;
      const done = await this.inventory
        .changeUnlessBusy({ namespace }, async (manager) => {
          const schedule = await this.schedules.findIfDue(manager, task, uid);
          if (schedule)
            await (task === 'run' ? this.startBackup(manager, schedule) : this.startDrill(manager, schedule));
        })
        .catch((err: unknown) => this.log.warn({ err, uid }, 'Cannot start what a schedule has due'));
      if (done === false) busy.add(namespace);
    }
  }

  private async startBackup(manager: EntityManager, schedule: ScheduleRecord): Promise<void> {
    const { uid, secretNamespace, spec } = schedule;
    const now = new Date();
    const time = now.toISOString();
    let lastRun: ScheduleRecord['lastRun'];
    try {
      const backup = await this.backups.start(manager, backupMetadataOf(schedule), now, spec.backupTemplate, {
        scheduleUid: uid,
        secretNamespace,
      });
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
    const random = schedule.spec.continuous && (await this.drills.randomPointOf(manager, schedule));
    const backup = random?.backup ?? (await this.backups.store.lastGood(manager, { scheduleUid: schedule.uid }));
    if (!backup) return;
    try {
      await this.drills.start(manager, backup, place, random?.point);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const [message, time] = [storableText(`It could not start. ${error.message}`), now.toISOString()];
      const times = { startTime: time, completionTime: time };
      const lastDrill = { phase: 'Failed', message, backup: backup.name, ...times } as const;
      await this.schedules.save(schedule, { lastDrill }, manager);
      await this.events.record(schedule, { type: 'Warning', reason: 'DrillFailed', message }, manager, 'schedule');
    }
  }
}
