import { Module } from '@nestjs/common';
import { ClustersModule } from '../clusters/clusters.module.js';
import { HealthModule } from '../health/health.module.js';
import { DownstreamObjects } from './downstream-objects.js';
import { OverviewController } from './overview.controller.js';
import { Readings } from './readings.js';

@Module({
  imports: [ClustersModule, HealthModule],
  controllers: [OverviewController],
  providers: [DownstreamObjects, Readings],
})
export class OverviewModule {}
