import { Module } from '@nestjs/common';
import { HealthModule } from '../../core/health/health.module.js';
import { ClustersModule } from '../../core/inventory/clusters/clusters.module.js';
import { DownstreamObjectReader } from './downstream-object-reader.js';
import { OverviewController } from './overview.controller.js';
import { ReadingSummaryStore } from './reading-summary.store.js';

@Module({
  imports: [ClustersModule, HealthModule],
  controllers: [OverviewController],
  providers: [DownstreamObjectReader, ReadingSummaryStore],
})
export class OverviewModule {}
