import { Module } from '@nestjs/common';
import { ClustersModule } from '../clusters/clusters.module.js';
import { HealthModule } from '../health/health.module.js';
import { HistoryRecorder } from './history-recorder.js';
import { HistoryStore } from './history-store.js';
import { HistoryController } from './history.controller.js';
import { Pruner } from './pruner.js';

@Module({
  imports: [ClustersModule, HealthModule],
  controllers: [HistoryController],
  providers: [HistoryRecorder, HistoryStore, Pruner],
  exports: [HistoryRecorder, HistoryStore],
})
export class HistoryModule {}
