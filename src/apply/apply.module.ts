import { Module } from '@nestjs/common';
import { ClustersModule } from '../clusters/clusters.module.js';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { SetsModule } from '../sets/sets.module.js';
import { ApplyController } from './apply.controller.js';
import { ApplyService } from './apply.service.js';
import { Rehearsals } from './rehearsals.js';

@Module({
  imports: [ClustersModule, ReconcileModule, SetsModule],
  controllers: [ApplyController],
  providers: [ApplyService, Rehearsals],
})
export class ApplyModule {}
