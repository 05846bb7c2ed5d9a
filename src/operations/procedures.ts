import { Injectable } from '@nestjs/common';
import type { OperationType, RequestOf } from '../resources/operation.js';
import { Move } from './moves/move.js';
import { Release } from './moves/release.js';
import type { Procedure } from './procedure.js';
import { Compact } from './procedures/compact.js';
import { Defragment } from './procedures/defragment.js';
import { MoveLeader } from './procedures/move-leader.js';
import { ReclaimSpace } from './procedures/reclaim-space.js';
import { RecoverQuorum } from './procedures/recover-quorum.js';
import { ReplaceMember } from './procedures/replace-member.js';
import { RotateCertificates } from './procedures/rotate-certificates.js';
import { Upgrade } from './procedures/upgrade.js';

export const PROCEDURES = [
  Compact,
  Defragment,
  Move,
  MoveLeader,
  ReclaimSpace,
  RecoverQuorum,
  Release,
  ReplaceMember,
  RotateCertificates,
  Upgrade,
];

@Injectable()
export class Procedures {
  private readonly byType: { [Type in OperationType]: Procedure<RequestOf<Type>> };

  constructor(
    compact: Compact,
    defragment: Defragment,
    move: Move,
    moveLeader: MoveLeader,
    reclaimSpace: ReclaimSpace,
    recoverQuorum: RecoverQuorum,
    release: Release,
    replaceMember: ReplaceMember,
    rotateCertificates: RotateCertificates,
    upgrade: Upgrade,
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
