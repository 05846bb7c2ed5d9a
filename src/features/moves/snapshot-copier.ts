import { Inject, Injectable } from '@nestjs/common';
import { compareCopies } from '../../clients/etcd/copies.js';
import { currentRevision } from '../../clients/etcd/maintenance.js';
import { countKeysAt } from '../../clients/etcd/snapshot.js';
import { done, wait, type HookResult } from '../../core/contract/hook-result.js';
import { applyWorkload, viewPeer } from '../../core/engine/membership/workloads.js';
import { OperationBackups } from '../../core/operations/operation-backups.js';
import type { StoredStep } from '../../core/operations/operation.entity.js';
import { doneWith, type StepContext, type StepResult } from '../../core/operations/procedure.js';
import { Failure } from '../../lib/errors.js';
import { count } from '../../lib/words.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import { MoveSideAccess } from './move-side-access.js';
import type { MoveTarget } from './move-target-manager.js';

/** Builds a second etcd cluster from a snapshot, and proves that it holds the same data as the source. */
@Injectable()
export class SnapshotCopier {
  constructor(
    private readonly sides: MoveSideAccess,
    private readonly backups: OperationBackups,

    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  makeVolumes({ hooks, scope, peers }: MoveTarget): Promise<HookResult> {
    return hooks.arrival.awaitSnapshot(scope, peers, this.settings.helperImage);
  }

  /** The revision is not bumped: no write is lost, so each watcher can go on where it was. */
  async restore(ctx: StepContext, { hooks, scope, peers }: MoveTarget, snapshotStep: StoredStep): Promise<HookResult> {
    const result = await this.backups.withSeed(ctx, snapshotStep.memo.backup as string, 0, (seed) =>
      hooks.arrival.seed(scope, peers, seed),
    );
    if (result.outcome === 'blocked') throw new Failure(result.reason, result.message);
    return result;
  }

  async start({ hooks, scope, peers, side }: MoveTarget): Promise<HookResult> {
    for (const peer of peers) {
      const workload = await hooks.makeWorkload(scope, peer);
      const { drift, pod } = await viewPeer(scope.objects, peer, workload, { fresh: true, storageSize: 0 });
      if (drift.length > 0) await applyWorkload(scope.objects, peer, workload);
      if (pod?.failed) throw new Failure('PodFailing', `The pod of ${peer.name} is ${pod.state}`);
    }
    const healthy = (await this.sides.observe(side)).members.filter((member) => member.healthy).length;
    return healthy === peers.length
      ? done
      : wait('Starting', `${healthy} of ${count(peers.length, 'member')} healthy`, 300);
  }

  /** Compares at the snapshot's revision, since leases go on expiring in the copy, where nobody renews them yet. */
  compare({ cluster, signal }: StepContext, { side }: MoveTarget, revision: number): Promise<StepResult> {
    return this.sides.useEtcd(cluster, signal, ([source]) =>
      this.sides.useEtcd(side, signal, async (copies) => {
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
      }),
    );
  }
}
