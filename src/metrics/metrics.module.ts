import { Module } from '@nestjs/common';
import { ClustersModule } from '../clusters/clusters.module.js';
import { FindingsModule } from '../findings/finding-store.js';
import { HealthModule } from '../health/health.module.js';
import { FleetMetrics } from './fleet-metrics.js';
import { MemberRelay } from './member-relay.js';
import { MetricsController } from './metrics.controller.js';

@Module({
  imports: [ClustersModule, FindingsModule, HealthModule],
  controllers: [MetricsController],
  providers: [FleetMetrics, MemberRelay],
})
export class MetricsModule {}
