import { Module } from '@nestjs/common';
import { FindingsModule } from '../../core/findings/finding.store.js';
import { HealthModule } from '../../core/health/health.module.js';
import { ClustersModule } from '../../core/inventory/clusters/clusters.module.js';
import { CheckInputReader } from './check-input-reader.js';
import { FindingWriter } from './finding-writer.js';
import { HistoryModule } from './history/history.module.js';
import { InspectionsController } from './inspections.controller.js';
import { Inspector } from './inspector.js';

@Module({
  imports: [ClustersModule, FindingsModule, HealthModule, HistoryModule],
  controllers: [InspectionsController],
  providers: [FindingWriter, Inspector, CheckInputReader],
})
export class InspectionsModule {}
