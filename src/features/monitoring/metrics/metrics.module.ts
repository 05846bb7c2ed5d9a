import { Module } from '@nestjs/common';
import { FindingsModule } from '../../../core/findings/finding.store.js';
import { HealthModule } from '../../../core/health/health.module.js';
import { ClustersModule } from '../../../core/inventory/clusters/clusters.module.js';
import { FleetMetricsRenderer } from './fleet-metrics-renderer.js';
import { MemberRelay } from './member-relay.js';
import { MetricsController } from './metrics.controller.js';

@Module({
  imports: [ClustersModule, FindingsModule, HealthModule],
  controllers: [MetricsController],
  providers: [FleetMetricsRenderer, MemberRelay],
})
export class MetricsModule {}
