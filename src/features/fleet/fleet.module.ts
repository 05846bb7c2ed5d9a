import { Module } from '@nestjs/common';
import { AuditController } from './admin/audit.controller.js';
import { ReplicasController } from './admin/replicas.controller.js';
import { TokensController } from './admin/tokens.controller.js';
import { UnconfirmedController } from './admin/unconfirmed.controller.js';
import { DownstreamObjectReader } from './downstream-object-reader.js';
import { OverviewController } from './overview.controller.js';
import { ReadingSummaryStore } from './reading-summary.store.js';

@Module({
  controllers: [OverviewController, TokensController, AuditController, ReplicasController, UnconfirmedController],
  providers: [DownstreamObjectReader, ReadingSummaryStore],
})
export class FleetModule {}
