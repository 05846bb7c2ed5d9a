import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { BackupsModule } from '../backups/backups.module.js';
import { ClustersModule } from '../clusters/clusters.module.js';
import { HealthModule } from '../health/health.module.js';
import { ObjectWrites } from '../http/object-writes.js';
import { JobsModule } from '../jobs/jobs.js';
import { LineageModule } from '../lineage/lineage.module.js';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { Bootstrap } from './bootstrap.js';
import { Drills } from './drills.js';
import { NameHistory } from './name-history.js';
import { RestoreAdmission } from './restore-admission.js';
import { RestoreEnding } from './restore-ending.js';
import { RestoreSteps } from './restore-steps.js';
import { RestoreWorker } from './restore-worker.js';
import { RestoreRecord } from './restore.entity.js';
import { RestoresController } from './restores.controller.js';
import { RestoresService } from './restores.service.js';
import { SourceDefaults } from './source-defaults.js';
import { UnwrittenClusters } from './unwritten-clusters.js';
import { VolumeSearch } from './volume-search.js';

@Module({
  imports: [
    TypeOrmModule.forFeature([RestoreRecord]),
    BackupsModule,
    ClustersModule,
    HealthModule,
    JobsModule,
    LineageModule,
    ReconcileModule,
  ],
  controllers: [RestoresController],
  providers: [
    RestoresService,
    RestoreAdmission,
    RestoreSteps,
    RestoreEnding,
    RestoreWorker,
    Drills,
    Bootstrap,
    NameHistory,
    SourceDefaults,
    UnwrittenClusters,
    VolumeSearch,
    ObjectWrites,
  ],
  exports: [RestoresService, Drills],
})
export class RestoresModule {}
