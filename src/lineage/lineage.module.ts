import { Module } from '@nestjs/common';
import { ClustersModule } from '../clusters/clusters.module.js';
import { HealthModule } from '../health/health.module.js';
import { LandmarkStore } from './landmark-store.js';
import { LineageWatcher } from './lineage-watcher.js';
import { Lineages } from './lineages.js';

@Module({
  imports: [ClustersModule, HealthModule],
  providers: [LandmarkStore, Lineages, LineageWatcher],
  exports: [LandmarkStore, Lineages],
})
export class LineageModule {}
