import { Module } from '@nestjs/common';
import { HealthModule } from '../health/health.module.js';
import { ClustersModule } from '../inventory/clusters/clusters.module.js';
import { LandmarkStore } from './landmark.store.js';
import { LineageTracer } from './lineage-tracer.js';
import { LineageWatcher } from './lineage-watcher.js';

@Module({
  imports: [ClustersModule, HealthModule],
  providers: [LandmarkStore, LineageTracer, LineageWatcher],
  exports: [LandmarkStore, LineageTracer],
})
export class LineageModule {}
