import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClustersModule } from '../clusters/clusters.module.js';
import { FindingsModule } from '../findings/finding-store.js';
import { HealthModule } from '../health/health.module.js';
import { ObjectWrites } from '../http/object-writes.js';
import { JobsModule } from '../jobs/jobs.js';
import { LineageModule } from '../lineage/lineage.module.js';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { BackupChecks } from './backup-checks.js';
import { BackupCleaner } from './backup-cleaner.js';
import { BackupOutcomes } from './backup-outcomes.js';
import { BackupReader } from './backup-reader.js';
import { BackupWorker } from './backup-worker.js';
import { BackupRecord } from './backup.entity.js';
import { BackupsController } from './backups.controller.js';
import { BackupsService } from './backups.service.js';
import { ClusterBackups } from './cluster-backups.js';
import { FinalBackups } from './final-backups.js';
import { SharedFolder } from './shared-folder.js';
import { SnapshotOrigins } from './snapshot-origins.js';
import { SnapshotSources } from './snapshot-sources.js';
import { Stores } from './stores.js';
import { Uploads } from './uploads.js';

const SHARED = [BackupsService, BackupChecks, BackupOutcomes, SnapshotSources, Stores];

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
    ClusterBackups,
    FinalBackups,
    SharedFolder,
    SnapshotOrigins,
    Uploads,
    ObjectWrites,
  ],
  exports: SHARED,
})
export class BackupsModule {}
