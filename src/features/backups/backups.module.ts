import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ReconcileModule } from '../../core/engine/reconcile.module.js';
import { FindingsModule } from '../../core/findings/finding.store.js';
import { HealthModule } from '../../core/health/health.module.js';
import { ClustersModule } from '../../core/inventory/clusters/clusters.module.js';
import { ObjectWriter } from '../../core/inventory/object-writer.js';
import { LineageModule } from '../../core/lineage/lineage.module.js';
import { JobsModule } from '../../platform/runtime/job-queue.js';
import { BackupChecker } from './backup-checker.js';
import { BackupCleaner } from './backup-cleaner.js';
import { BackupOutcomeRecorder } from './backup-outcome-recorder.js';
import { BackupPathGuard } from './backup-path-guard.js';
import { BackupReader } from './backup-reader.js';
import { BackupWorker } from './backup-worker.js';
import { BackupRecord } from './backup.entity.js';
import { BackupsController } from './backups.controller.js';
import { BackupsService } from './backups.service.js';
import { ClusterBackupStatusWriter } from './cluster-backup-status-writer.js';
import { FinalBackupGuard } from './final-backup-guard.js';
import { ObjectStoreOpener } from './object-store-opener.js';
import { SnapshotOriginResolver } from './snapshot-origin-resolver.js';
import { SnapshotSourcePicker } from './snapshot-source-picker.js';
import { UploadRunner } from './upload-runner.js';

const SHARED = [BackupsService, BackupChecker, BackupOutcomeRecorder, SnapshotSourcePicker, ObjectStoreOpener];

@Module({
  imports: [
    TypeOrmModule.forFeature([BackupRecord]),
    ClustersModule,
    FindingsModule,
    HealthModule,
    JobsModule,
    LineageModule,
    ReconcileModule,
  ],
  controllers: [BackupsController],
  providers: [
    ...SHARED,
    BackupCleaner,
    BackupReader,
    BackupWorker,
    ClusterBackupStatusWriter,
    FinalBackupGuard,
    BackupPathGuard,
    SnapshotOriginResolver,
    UploadRunner,
    ObjectWriter,
  ],
  exports: SHARED,
})
export class BackupsModule {}
