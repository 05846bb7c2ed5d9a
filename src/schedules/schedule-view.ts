import { presentDeclaredMetadata } from '../database/stored-object.js';
import type { EtcdBackupSchedule } from '../resources/backup-schedule.js';
import type { Judgement } from '../resources/conditions.js';
import { API_VERSION } from '../resources/metadata.js';
import type { ScheduleRecord } from './schedule.entity.js';

function verdictOf({ spec, lastRun, lastGood, lastDrill }: ScheduleRecord): Omit<Judgement, 'type'> {
  if (spec.paused) return { status: 'False', reason: 'Paused', message: 'spec.paused is set, so no backup is taken' };
  if (lastRun?.trouble) return { status: 'False', ...lastRun.trouble };
  if (spec.drill && lastDrill?.phase === 'Failed')
    return { status: 'False', reason: 'DrillFailed', message: `${lastDrill.backup}: ${lastDrill.message}` };
  const message = lastGood ? `The last good backup is ${lastGood.name}` : 'It has no backup yet';
  return { status: 'True', reason: 'Scheduled', message };
}

export function presentSchedule(schedule: ScheduleRecord): EtcdBackupSchedule {
  const { spec, generation: observedGeneration, lastRun, lastGood, createdAt } = schedule;
  const lastTransitionTime = lastRun?.time ?? createdAt.toISOString();
  return {
    apiVersion: API_VERSION,
    kind: 'EtcdBackupSchedule',
    metadata: presentDeclaredMetadata(schedule),
    spec,
    status: {
      observedGeneration,
      nextRunTime: schedule.nextRunAt?.toISOString(),
      lastRunTime: lastRun?.time,
      lastBackup: lastRun?.backup,
      lastSuccessTime: lastGood?.time,
      lastGoodBackup: lastGood?.name,
      nextDrillTime: schedule.nextDrillAt?.toISOString(),
      lastDrill: schedule.lastDrill ?? undefined,
      conditions: [{ type: 'Ready', ...verdictOf(schedule), lastTransitionTime, observedGeneration }],
    },
  };
}
