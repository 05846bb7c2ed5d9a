import { Module } from '@nestjs/common';
import { EvacuationLoop } from './evacuation/evacuation-loop.js';
import { EvacuationPlanner } from './evacuation/evacuation-planner.js';
import { EvacuationStore } from './evacuation/evacuation.store.js';
import { EvacuationsController } from './evacuation/evacuations.controller.js';
import { EvacuationsService } from './evacuation/evacuations.service.js';
import { FailoverPlanner } from './failover/failover-planner.js';
import { FailoverProcedure } from './failover/failover.js';
import { OldSideAccess } from './failover/old-side-access.js';
import { OldSideComparer } from './failover/old-side-comparer.js';
import { OldSideRelease } from './failover/old-side-release.js';
import { OldSideStopper } from './failover/old-side-stopper.js';
import { LiveMovePlanner } from './live-move-planner.js';
import { LiveMove } from './live-move.js';
import { MoveHolds } from './move-holds.js';
import { MoveSourceManager } from './move-source-manager.js';
import { MoveTargetManager } from './move-target-manager.js';
import { MoveProcedure } from './move.js';
import { PlacementAccess } from './placement-access.js';
import { ReleaseProcedure } from './release.js';
import { SnapshotCopier } from './snapshot-copier.js';
import { SnapshotMovePlanner } from './snapshot-move-planner.js';
import { SnapshotMove } from './snapshot-move.js';
import { Switchover } from './switchover.js';

const FAILOVER = [FailoverPlanner, FailoverProcedure, OldSideAccess, OldSideComparer, OldSideRelease, OldSideStopper];
const EVACUATION = [EvacuationLoop, EvacuationPlanner, EvacuationStore, EvacuationsService];

@Module({
  controllers: [EvacuationsController],
  providers: [
    ...FAILOVER,
    ...EVACUATION,
    MoveHolds,
    MoveProcedure,
    ReleaseProcedure,
    LiveMove,
    LiveMovePlanner,
    PlacementAccess,
    MoveSourceManager,
    MoveTargetManager,
    SnapshotCopier,
    SnapshotMove,
    SnapshotMovePlanner,
    Switchover,
  ],
})
export class MovesModule {}
