import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { BackupsModule } from '../../features/backups/backups.module.js';
import { LiveMovePlanner } from '../../features/moves/live-move-planner.js';
import { LiveMove } from '../../features/moves/live-move.js';
import { MoveSideAccess } from '../../features/moves/move-side-access.js';
import { MoveSourceManager } from '../../features/moves/move-source-manager.js';
import { MoveTargetManager } from '../../features/moves/move-target-manager.js';
import { SnapshotCopier } from '../../features/moves/snapshot-copier.js';
import { SnapshotMovePlanner } from '../../features/moves/snapshot-move-planner.js';
import { SnapshotMove } from '../../features/moves/snapshot-move.js';
import { Switchover } from '../../features/moves/switchover.js';
import { JobsModule } from '../../platform/runtime/job-queue.js';
import { ReconcileModule } from '../engine/reconcile.module.js';
import { FindingsModule } from '../findings/finding.store.js';
import { HealthModule } from '../health/health.module.js';
import { ClustersModule } from '../inventory/clusters/clusters.module.js';
import { AutomationLoop } from './automation-loop.js';
import { MemberAccess } from './member-access.js';
import { OperationWorker } from './operation-worker.js';
import { OperationRecord } from './operation.entity.js';
import { OperationStore } from './operation.store.js';
import { OperationsController } from './operations.controller.js';
import { OperationsService } from './operations.service.js';
import { PeerAccess } from './peer-access.js';
import { ProcedureRegistry, PROCEDURES } from './procedure-registry.js';
import { RecoveryPlanner } from './procedures/recovery-planner.js';
import { StepBackupTaker } from './step-backup-taker.js';

const MOVE_HELPERS = [
  SnapshotCopier,
  LiveMove,
  LiveMovePlanner,
  MoveSideAccess,
  SnapshotMove,
  SnapshotMovePlanner,
  MoveSourceManager,
  Switchover,
  MoveTargetManager,
];
const HELPERS = [PeerAccess, MemberAccess, RecoveryPlanner, StepBackupTaker, ...MOVE_HELPERS];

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
  providers: [
    ...PROCEDURES,
    ...HELPERS,
    AutomationLoop,
    OperationStore,
    OperationWorker,
    OperationsService,
    ProcedureRegistry,
  ],
})
export class OperationsModule {}
