import { Injectable } from '@nestjs/common';
import type { RequestOf } from '../../api/operation.js';
import { done } from '../../core/contract/hook-result.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { describePlace } from '../../core/inventory/clusters/placement.js';
import { PlacementStore } from '../../core/inventory/clusters/placement.store.js';
import { Performs } from '../../core/operations/procedure-registry.js';
import {
  doneWith,
  type Plan,
  type PlanOptions,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../../core/operations/procedure.js';
import { Refusal } from '../../lib/errors.js';
import { chooseOldSide, OldSideRelease } from './failover/old-side-release.js';
import { MoveSourceManager } from './move-source-manager.js';
import { MoveTargetManager } from './move-target-manager.js';
import { placementFieldsOf } from './target-spec.js';

type Request = RequestOf<'Release'>;

/** Removes or forgets what a move has left in the cluster's other placement, or else an old side. */
@Performs('Release')
@Injectable()
export class ReleaseProcedure implements Procedure<Request> {
  constructor(
    private readonly sources: MoveSourceManager,
    private readonly targets: MoveTargetManager,
    private readonly oldSides: OldSideRelease,
    private readonly placements: PlacementStore,
  ) {}

  plan(cluster: ClusterRecord, { keepData, context }: Request, options: PlanOptions): Promise<Plan<Request>> {
    const { other } = cluster;
    options.authorize(placementFieldsOf(cluster));
    if (context ?? (!other && cluster.oldSides.length > 0))
      return Promise.resolve(this.oldSides.plan(chooseOldSide(cluster, context), keepData));
    if (!other) throw new Refusal('Invalid', 'No move or failover has left anything to release.');
    const place = describePlace(other.spec);
    if (other.role !== 'Source') {
      const steps = [
        { action: 'Clear', description: `Remove what a move that was undone has left in ${place}`, urgent: true },
      ];
      return Promise.resolve({ steps, warnings: [] });
    }
    const isManaged = this.sources.isManaged(other.spec) && !other.lost;
    const steps = [
      isManaged && !keepData && !other.stopped && { action: 'Stop', description: 'Stop the source' },
      isManaged && !keepData && { action: 'Delete', description: `Delete the source's volume claims in ${place}` },
      { action: 'Forget', description: 'Forget the source' },
    ];
    const warnings = [
      isManaged &&
        keepData === true &&
        !other.stopped &&
        'The source has not been seen to stop. Whatever is left of it stays.',
      isManaged && !keepData && `The data as it was at revision ${other.revision} will then be only in backups.`,
      !this.sources.isManaged(other.spec) &&
        (other.stopped
          ? "The import's StatefulSet and volume claims stay. Delete them when you no longer need them."
          : 'The imported etcd runs on under its alarm, and is no longer watched. Shut it down.'),
    ];
    return Promise.resolve({
      steps: steps.filter((step) => step !== false),
      warnings: warnings.filter((one) => one !== false),
    });
  }

  /** Clearing a target may be what gives the source its writes back, so it goes on whatever happens to the cluster. */
  isIrreversible({ other }: ClusterRecord): Promise<boolean> {
    return Promise.resolve(other?.role === 'Target');
  }

  async run(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, step } = ctx;
    const { other } = cluster;
    if (step.memo.oldSide) return this.oldSides.run(ctx);
    if (step.action === 'Clear') return this.targets.clear(ctx);
    if (other?.role !== 'Source') return done;
    if (step.action === 'Stop') return this.sources.stop(ctx, other);
    if (step.action === 'Delete') return this.sources.deleteData(ctx, other);
    await this.placements.remove(cluster, other);
    return doneWith(`The hub has let go of ${describePlace(other.spec)}`);
  }
}
