import { Module } from '@nestjs/common';
import { ClustersModule } from '../clusters/clusters.module.js';
import { FindingsModule } from '../findings/finding-store.js';
import { HealthModule } from '../health/health.module.js';
import { HistoryModule } from '../history/history.module.js';
import { FindingWriter } from './finding-writer.js';
import { InspectionsController } from './inspections.controller.js';
import { Inspector } from './inspector.js';
import { Sources } from './sources.js';

@Module({
  imports: [ClustersModule, FindingsModule, HealthModule, HistoryModule],
  controllers: [InspectionsController],
  providers: [FindingWriter, Inspector, Sources],
})
export class InspectionsModule {}
