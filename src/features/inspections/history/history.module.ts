import { Module } from '@nestjs/common';
import { HealthModule } from '../../../core/health/health.module.js';
import { ClustersModule } from '../../../core/inventory/clusters/clusters.module.js';
import { HistoryRecorder } from './history-recorder.js';
import { HistoryController } from './history.controller.js';
import { HistoryStore } from './history.store.js';
import { RetentionPruner } from './retention-pruner.js';

@Module({
  imports: [ClustersModule, HealthModule],
  controllers: [HistoryController],
  providers: [HistoryRecorder, HistoryStore, RetentionPruner],
  exports: [HistoryRecorder, HistoryStore],
})
export class HistoryModule {}
