import { Module } from '@nestjs/common';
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

@Module({
  providers: [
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
