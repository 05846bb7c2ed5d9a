import { Module } from '@nestjs/common';
import { BackupsModule } from '../backups/backups.module.js';
import { ClustersModule } from '../clusters/clusters.module.js';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { RestoresModule } from '../restores/restores.module.js';
import { SchedulesModule } from '../schedules/schedules.module.js';
import { SetsModule } from '../sets/sets.module.js';
import { ApplyController } from './apply.controller.js';
import { ApplyService } from './apply.service.js';
import { Rehearsals } from './rehearsals.js';

@Module({
  imports: [ClustersModule, ReconcileModule, SetsModule, BackupsModule, SchedulesModule, RestoresModule],
  controllers: [ApplyController],
  providers: [ApplyService, Rehearsals],
})
export class ApplyModule {}
