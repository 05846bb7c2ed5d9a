import type { EtcdBackupSchedule } from '../../../api/backup-schedule.js';
import type { UndatedCondition } from '../../../api/conditions.js';
import { API_VERSION } from '../../../api/metadata.js';
import type { RecoveryWindow } from '../../../api/recovery-window.js';
import { presentDeclaredMetadata } from '../../../core/inventory/stored-object.js';
import { unknownSource } from '../backup-checker.js';
import type { ScheduleRecord } from './schedule.entity.js';

function verdictOf(schedule: ScheduleRecord): Omit<UndatedCondition, 'type'> {
  const { namespace, name, spec, lastRun, lastGood, lastDrill, clusterMissing } = schedule;
  if (spec.paused) return { status: 'False', reason: 'Paused', message: 'spec.paused is set, so no backup is taken' };
  if (clusterMissing) {
    const { message } = unknownSource(namespace, spec.backupTemplate.source, '');
    return { status: 'False', reason: 'ClusterMissing', message };
  }
  if (lastRun?.trouble) return { status: 'False', ...lastRun.trouble };
  if (spec.continuous && schedule.logTrouble)
    return {
      status: 'False',
      reason: 'LogInterrupted',
      message: `The log is not being written. ${schedule.logTrouble}`,
    };
  if (spec.continuous && schedule.logScan?.trouble)
    return {
      status: 'False',
      reason: 'LogUnreadable',
      message: `The hub cannot look for earlier windows. ${schedule.logScan.trouble}`,
    };
  if (spec.drill && lastDrill?.phase === 'Failed')
    return { status: 'False', reason: 'DrillFailed', message: `${lastDrill.backup}: ${lastDrill.message}` };
  const message = lastGood ? `The last good backup is ${lastGood.name}` : 'It has no backup yet';
  const held = `. Its retention came with a database dump, and removes nothing until you run: etcdhub dump confirm schedule ${namespace}/${name}`;
  const remark = lastRun?.retentionRemark ? `. ${lastRun.retentionRemark}` : '';
  return { status: 'True', reason: 'Scheduled', message: message + (lastRun?.retentionHeld ? held : remark) };
}

export function presentSchedule(schedule: ScheduleRecord, recoveryWindows?: RecoveryWindow[]): EtcdBackupSchedule {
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
      recoveryWindows,
      conditions: [{ type: 'Ready', ...verdictOf(schedule), lastTransitionTime, observedGeneration }],
    },
  };
}
