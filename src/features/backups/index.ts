// What other features may use.
export { type BackupState, BackupSummaryStore, lastFailedBackupSql, type WindowState } from './backup-summary.store.js';
export { BackupRecord, type DatabaseFile } from './backup.entity.js';
export { BackupsService } from './backups.service.js';
export { LogReader } from './log/log-reader.js';
export { PointFinder, wantedPointOf } from './log/point-finder.js';
export { PointReader } from './log/point-reader.js';
export { checkRevisionIsClear, otherHistoryWith } from './log/other-histories.js';
export { isLive, outsideEveryWindow, spanWith, type WindowSpan } from './log/window-choice.js';
export { PoliciesService } from './policies/policies.service.js';
export { RestoresService } from './restores/restores.service.js';
export { checkRoomFor, sizedFor } from './restores/sizing.js';
export { nextDue } from './schedules/due-times.js';
export { ScheduleRecord } from './schedules/schedule.entity.js';
export { SchedulesService } from './schedules/schedules.service.js';
export { StepBackups } from './step-backups.js';
