import { Module } from '@nestjs/common';
import { AuditController } from './admin/audit.controller.js';
import { ReplicasController } from './admin/replicas.controller.js';
import { TokensController } from './admin/tokens.controller.js';
import { UnconfirmedController } from './admin/unconfirmed.controller.js';
import { ContextChecker } from './context-checks/context-checker.js';
import { ContextChecksController } from './context-checks/context-checks.controller.js';
import { DownstreamObjectReader } from './downstream-object-reader.js';
import { FleetStore } from './fleet.store.js';
import { OverviewController } from './overview.controller.js';

@Module({
  controllers: [
    ContextChecksController,
    OverviewController,
    TokensController,
    AuditController,
    ReplicasController,
    UnconfirmedController,
  ],
  providers: [ContextChecker, DownstreamObjectReader, FleetStore],
})
export class FleetModule {}
