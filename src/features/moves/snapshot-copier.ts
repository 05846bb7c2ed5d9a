import { Injectable } from '@nestjs/common';
import { compareCopies } from '../../clients/etcd/copies.js';
import { currentRevision } from '../../clients/etcd/maintenance.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import { countKeysAt } from '../../clients/etcd/snapshot.js';
import { wait, type HookResult } from '../../core/contract/hook-result.js';
import { OperationBackups } from '../../core/operations/operation-backups.js';
import type { StoredStep } from '../../core/operations/operation.entity.js';
import { doneWith, type StepContext, type StepResult } from '../../core/operations/procedure.js';
import { Failure } from '../../lib/errors.js';
import { count } from '../../lib/words.js';
import type { MoveTarget } from './move-target-manager.js';
import { PlacementAccess } from './placement-access.js';

function failIfBlocked(result: HookResult): HookResult {
  if (result.outcome === 'blocked') throw new Failure(result.reason, result.message);
  return result;
}

/** Builds a second etcd cluster from a snapshot, and proves that it holds the same data as the source. */
@Injectable()
export class SnapshotCopier {
  constructor(
    private readonly access: PlacementAccess,
    private readonly backups: OperationBackups,
  ) {}

  /** The revision is not bumped: no write is lost, so each watcher can go on where it was. */
  restore(ctx: StepContext, { arrival, scope }: MoveTarget, { memo }: StoredStep): Promise<HookResult> {
    return this.backups
      .withSeed(ctx, memo.backup as string, 0, (seed) => arrival.seed(scope, seed))
      .then(failIfBlocked);
  }

  start({ arrival, scope }: MoveTarget): Promise<HookResult> {
    return arrival.start(scope).then(failIfBlocked);
  }

  /** Compares at the snapshot's revision, since leases go on expiring in the copy, where nobody renews them yet. */
  compare(ctx: StepContext, { placement }: MoveTarget, revision: number): Promise<StepResult> {
    const compare = async (source: MemberClient, copies: [MemberClient, ...MemberClient[]]): Promise<StepResult> => {
      const wrong = (how: string): Failure => new Failure('CopyDiffers', `The copy ${how}, so it is not used.`);
      const reached = await currentRevision(copies[0]);
      if (reached < revision) throw wrong(`is at revision ${reached}, and the source at ${revision}`);
      const counts = await Promise.all([source, ...copies].map((member) => countKeysAt(member, revision)));
      const [keys] = counts;
      if (keys === undefined) return wait('Compacted', 'The source has moved on', 0);
      if (counts.some((one) => one !== keys))
        throw wrong(`has ${counts.slice(1).join(', ')} keys on its members, and the source ${keys}`);
      const proof = await compareCopies(source, copies[0], revision);
      if (!proof) throw wrong(`differs from the source at revision ${revision}`);
      return doneWith(
        `Both have ${count(keys, 'key')} at revision ${revision}, and ${proof === 'hash' ? 'the same hash' : 'each is the same'}`,
      );
    };
    return this.access.useEtcd(ctx, ([source]) =>
      this.access.useEtcd(ctx, (copies) => compare(source, copies), placement),
    );
  }
}
