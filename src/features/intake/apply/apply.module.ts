import { Module } from '@nestjs/common';
import { ReconcileModule } from '../../../core/engine/reconcile.module.js';
import { ClustersModule } from '../../../core/inventory/clusters/clusters.module.js';
import { BackupsModule, RestoresModule, SchedulesModule } from '../../backups/index.js';
import { SetsModule } from '../../sets/index.js';
import { ApplyController } from './apply.controller.js';
import { ApplyService } from './apply.service.js';
import { DryRunPreviewer } from './dry-run-previewer.js';

@Module({
  imports: [ClustersModule, ReconcileModule, SetsModule, BackupsModule, SchedulesModule, RestoresModule],
  controllers: [ApplyController],
  providers: [ApplyService, DryRunPreviewer],
})
export class ApplyModule {}
