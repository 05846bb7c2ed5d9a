import { Injectable } from '@nestjs/common';
import type { OperationType, RequestOf } from '../../api/operation.js';
import { MoveProcedure } from '../../features/moves/move.js';
import { ReleaseProcedure } from '../../features/moves/release.js';
import type { Procedure } from './procedure.js';
import { CompactProcedure } from './procedures/compact.js';
import { DefragmentProcedure } from './procedures/defragment.js';
import { MoveLeaderProcedure } from './procedures/move-leader.js';
import { ReclaimSpaceProcedure } from './procedures/reclaim-space.js';
import { RecoverQuorumProcedure } from './procedures/recover-quorum.js';
import { ReplaceMemberProcedure } from './procedures/replace-member.js';
import { RotateCertificatesProcedure } from './procedures/rotate-certificates.js';
import { UpgradeProcedure } from './procedures/upgrade.js';

export const PROCEDURES = [
  CompactProcedure,
  DefragmentProcedure,
  MoveProcedure,
  MoveLeaderProcedure,
  ReclaimSpaceProcedure,
  RecoverQuorumProcedure,
  ReleaseProcedure,
  ReplaceMemberProcedure,
  RotateCertificatesProcedure,
  UpgradeProcedure,
];

@Injectable()
export class ProcedureRegistry {
  private readonly byType: { [Type in OperationType]: Procedure<RequestOf<Type>> };

  constructor(
    compact: CompactProcedure,
    defragment: DefragmentProcedure,
    move: MoveProcedure,
    moveLeader: MoveLeaderProcedure,
    reclaimSpace: ReclaimSpaceProcedure,
    recoverQuorum: RecoverQuorumProcedure,
    release: ReleaseProcedure,
    replaceMember: ReplaceMemberProcedure,
    rotateCertificates: RotateCertificatesProcedure,
    upgrade: UpgradeProcedure,
  ) {
    this.byType = {
      Compact: compact,
      Defragment: defragment,
      Move: move,
      MoveLeader: moveLeader,
      ReclaimSpace: reclaimSpace,
      RecoverQuorum: recoverQuorum,
      Release: release,
      ReplaceMember: replaceMember,
      RotateCertificates: rotateCertificates,
      Upgrade: upgrade,
    };
  }

  of(type: OperationType): Procedure {
    return this.byType[type];
  }
}
