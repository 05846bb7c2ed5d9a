import { Global, Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { BackupNeeds } from '../../core/inventory/backup-needs.js';
import { OperationBackups } from '../../core/operations/operation-backups.js';
import { BackupChecker } from './backup-checker.js';
import { BackupCleaner } from './backup-cleaner.js';
import { BackupOutcomeRecorder } from './backup-outcome-recorder.js';
import { BackupPathGuard } from './backup-path-guard.js';
import { BackupReader } from './backup-reader.js';
import { BackupSummaryStore } from './backup-summary.store.js';
import { BackupWorker } from './backup-worker.js';
import { BackupRecord } from './backup.entity.js';
import { BackupStore } from './backup.store.js';
import { BackupsController } from './backups.controller.js';
import { BackupsService } from './backups.service.js';
import { ClusterBackupStatusWriter } from './cluster-backup-status-writer.js';
import { FinalBackupGuard } from './final-backup-guard.js';
import { BaseTaker } from './log/base-taker.js';
import { BaseTracker } from './log/base-tracker.js';
import { LogFolderOpener } from './log/log-folder-opener.js';
import { LogProver } from './log/log-prover.js';
import { LogReader } from './log/log-reader.js';
import { LogScanner } from './log/log-scanner.js';
import { LogStreamer } from './log/log-streamer.js';
import { LogController } from './log/log.controller.js';
import { PointFinder } from './log/point-finder.js';
import { ScanProgress } from './log/scan-progress.js';
import { PointReader } from './log/point-reader.js';
import { RebuildLoader } from './log/rebuild-loader.js';
import { RebuildPool } from './log/rebuild-pool.js';
import { WindowKeeper } from './log/window-keeper.js';
import { WindowOpener } from './log/window-opener.js';
import { WindowReporter } from './log/window-reporter.js';
import { WindowBase, WindowRecord } from './log/window.entity.js';
import { WindowStore } from './log/window.store.js';
import { ObjectStoreOpener } from './object-store-opener.js';
import { OldSideFeeds } from './old-side-feeds.js';
import { PastDataFinder } from './past-data-finder.js';
import { PoliciesController } from './policies/policies.controller.js';
import { PoliciesService } from './policies/policies.service.js';
import { PolicyReconciler } from './policies/policy-reconciler.js';
import { PolicyRecord } from './policies/policy.entity.js';
import { PolicyStore } from './policies/policy.store.js';
import { BootstrapGuard } from './restores/bootstrap-guard.js';
import { DrillStarter } from './restores/drill-starter.js';
import { EarlierDataFinder } from './restores/earlier-data-finder.js';
import { EmptyClusterRemover } from './restores/empty-cluster-remover.js';
import { RestoreAdmission } from './restores/restore-admission.js';
import { RestoreFinalizer } from './restores/restore-finalizer.js';
import { RestoreProcedure } from './restores/restore-procedure.js';
import { RestoreSourceFinder } from './restores/restore-source-finder.js';
import { RestoreWorker } from './restores/restore-worker.js';
import { RestoreRecord } from './restores/restore.entity.js';
import { RestoreStore } from './restores/restore.store.js';
import { RestoresController } from './restores/restores.controller.js';
import { RestoresService } from './restores/restores.service.js';
import { VolumeSearch } from './restores/volume-search.js';
import { MissingClusterChecker } from './schedules/missing-cluster-checker.js';
import { ScheduleKeeper } from './schedules/schedule-keeper.js';
import { ScheduleRecord } from './schedules/schedule.entity.js';
import { ScheduleStore } from './schedules/schedule.store.js';
import { Scheduler } from './schedules/scheduler.js';
import { SchedulesController } from './schedules/schedules.controller.js';
import { SchedulesService } from './schedules/schedules.service.js';
import { SnapshotSourcePicker } from './snapshot-source-picker.js';
import { StepBackups } from './step-backups.js';

const BACKUPS = [
  BackupChecker,
  BackupStore,
  BackupCleaner,
  BackupOutcomeRecorder,
  BackupPathGuard,
  BackupReader,
  BackupWorker,
  ClusterBackupStatusWriter,
  FinalBackupGuard,
  ObjectStoreOpener,
  OldSideFeeds,
  PastDataFinder,
  SnapshotSourcePicker,
];
const RESTORES = [
  BootstrapGuard,
  RestoreStore,
  DrillStarter,
  EarlierDataFinder,
  EmptyClusterRemover,
  RestoreAdmission,
  RestoreFinalizer,
  RestoreProcedure,
  RestoreSourceFinder,
  RestoreWorker,
  VolumeSearch,
];
const SCHEDULES = [ScheduleStore, MissingClusterChecker, ScheduleKeeper, Scheduler, PolicyStore, PolicyReconciler];
const LOG = [
  BaseTaker,
  BaseTracker,
  LogFolderOpener,
  LogProver,
  LogScanner,
  LogStreamer,
  RebuildLoader,
  RebuildPool,
  WindowKeeper,
  WindowOpener,
  WindowReporter,
  WindowStore,
];
const SHARED = [
  BackupSummaryStore,
  BackupsService,
  LogReader,
  PointFinder,
  ScanProgress,
  PointReader,
  PoliciesService,
  RestoresService,
  SchedulesService,
  StepBackups,
  { provide: BackupNeeds, useExisting: BackupSummaryStore },
  { provide: OperationBackups, useExisting: StepBackups },
];

/** Global, so that the core gets its `BackupNeeds` and `OperationBackups` without naming this feature. */
@Global()
@Module({
  imports: [
    TypeOrmModule.forFeature([BackupRecord, PolicyRecord, RestoreRecord, ScheduleRecord, WindowBase, WindowRecord]),
  ],
  controllers: [BackupsController, LogController, PoliciesController, RestoresController, SchedulesController],
  providers: [...SHARED, ...BACKUPS, ...RESTORES, ...SCHEDULES, ...LOG],
  exports: SHARED,
})
export class BackupsModule {}
