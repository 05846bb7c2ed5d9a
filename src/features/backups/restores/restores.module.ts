import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ReconcileModule } from '../../../core/engine/reconcile.module.js';
import { HealthModule } from '../../../core/health/health.module.js';
import { ClustersModule } from '../../../core/inventory/clusters/clusters.module.js';
import { ObjectWriter } from '../../../core/inventory/object-writer.js';
import { LineageModule } from '../../../core/lineage/lineage.module.js';
import { JobsModule } from '../../../platform/runtime/job-queue.js';
import { BackupsModule } from '../backups.module.js';
import { BootstrapGuard } from './bootstrap-guard.js';
import { DrillStarter } from './drill-starter.js';
import { EarlierDataFinder } from './earlier-data-finder.js';
import { EmptyClusterRemover } from './empty-cluster-remover.js';
import { RestoreAdmission } from './restore-admission.js';
import { RestoreFinalizer } from './restore-finalizer.js';
import { RestoreProcedure } from './restore-procedure.js';
import { RestoreTemplateDefaulter } from './restore-template-defaulter.js';
import { RestoreWorker } from './restore-worker.js';
import { RestoreRecord } from './restore.entity.js';
import { RestoresController } from './restores.controller.js';
import { RestoresService } from './restores.service.js';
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
    RestoreProcedure,
    RestoreFinalizer,
    RestoreWorker,
    DrillStarter,
    BootstrapGuard,
    EarlierDataFinder,
    RestoreTemplateDefaulter,
    EmptyClusterRemover,
    VolumeSearch,
    ObjectWriter,
  ],
  exports: [RestoresService, DrillStarter],
})
export class RestoresModule {}
