import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { BackupsModule } from '../backups/backups.module.js';
import { ClustersModule } from '../clusters/clusters.module.js';
import { FindingsModule } from '../findings/finding-store.js';
import { HealthModule } from '../health/health.module.js';
import { JobsModule } from '../jobs/jobs.js';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { Automation } from './automation.js';
import { ManagedPeers } from './managed-peers.js';
import { Members } from './members.js';
import { Copier } from './moves/copier.js';
import { LiveMove } from './moves/live-move.js';
import { LivePlanner } from './moves/live-planner.js';
import { Sides } from './moves/sides.js';
import { SnapshotMove } from './moves/snapshot-move.js';
import { SnapshotPlanner } from './moves/snapshot-planner.js';
import { Sources } from './moves/sources.js';
import { Switchover } from './moves/switchover.js';
import { Targets } from './moves/targets.js';
import { OperationStore } from './operation-store.js';
import { OperationWorker } from './operation-worker.js';
import { OperationRecord } from './operation.entity.js';
import { OperationsController } from './operations.controller.js';
import { OperationsService } from './operations.service.js';
import { PROCEDURES, Procedures } from './procedures.js';
import { RecoveryPlanner } from './procedures/recovery-planner.js';
import { StepBackups } from './step-backups.js';

const MOVE_HELPERS = [
  Copier,
  LiveMove,
  LivePlanner,
  Sides,
  SnapshotMove,
  SnapshotPlanner,
  Sources,
  Switchover,
  Targets,
];
const HELPERS = [ManagedPeers, Members, RecoveryPlanner, StepBackups, ...MOVE_HELPERS];

@Module({
  imports: [
    TypeOrmModule.forFeature([OperationRecord]),
    BackupsModule,
    ClustersModule,
    FindingsModule,
    HealthModule,
    JobsModule,
    ReconcileModule,
  ],
  controllers: [OperationsController],
  providers: [...PROCEDURES, ...HELPERS, Automation, OperationStore, OperationWorker, OperationsService, Procedures],
})
export class OperationsModule {}
