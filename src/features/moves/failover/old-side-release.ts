import { Injectable } from '@nestjs/common';
import { Reason } from '../../../api/reason.js';
import { blocked, done } from '../../../core/contract/hook-result.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { describeOldSide } from '../../../core/inventory/clusters/old-side-view.js';
import { describePlace, mayServe, type OldSidePlacement } from '../../../core/inventory/clusters/placement.js';
import { PlacementStore } from '../../../core/inventory/clusters/placement.store.js';
import { doneWith, notSafe, type Plan, type StepContext, type StepResult } from '../../../core/operations/procedure.js';
import { invalid } from '../../../lib/errors.js';
import { listOf } from '../../../lib/words.js';
import { removeClaims } from '../move-source-manager.js';
import { PlacementAccess } from '../placement-access.js';
import { OldSideAccess } from './old-side-access.js';
import { claimsOf, removeReaders } from './old-side-volumes.js';

/** Throws a refusal unless it is clear which is meant. Of two in one context, the older goes first. */
export function chooseOldSide({ oldSides }: ClusterRecord, context: string | undefined): OldSidePlacement {
  const contexts = [...new Set(oldSides.map(({ spec }) => spec.context ?? 'none'))];
  const side = oldSides.find(({ spec }) => (context ? (spec.context ?? 'none') === context : contexts.length === 1));
  if (side) return side;
  throw invalid(
    'context',
    contexts.length > 0
      ? `Must name an old side's context: ${listOf(contexts)}.`
      : 'The cluster has no old side. Remove it.',
  );
}

/** The operation Release, for an old side. */
@Injectable()
export class OldSideRelease {
  constructor(
    private readonly sides: OldSideAccess,
    private readonly access: PlacementAccess,
    private readonly placements: PlacementStore,
  ) {}

  /** Throws a refusal. Nothing is deleted before the hub has seen what it holds. */
  plan(side: OldSidePlacement, keepData = false): Omit<Plan, 'request'> {
    if (side.phase !== 'Stopped' && !keepData)
      throw notSafe(
        `${describeOldSide(side)} If it is gone for good, set keepData (--keep-data), and the hub only forgets it.`,
      );
    const memo = { oldSide: side.id };
    const deletes = !keepData && claimsOf(side).length > 0;
    const steps = [
      deletes && {
        action: 'Delete',
        description: `Delete the old side's volume claims ${listOf(side.claims ?? [])} in ${describePlace(side.spec)}`,
        memo,
      },
      { action: 'Forget', description: 'Forget the old side', memo },
    ];
    const warnings = [
      mayServe(side) && 'The old side has not been seen to stop. If it comes back, nothing will stop it from serving.',
      !mayServe(side) &&
        side.spec.connection &&
        'The imported etcd stays under its alarm, and is no longer watched. Shut it down.',
      deletes && describeOldSide(side),
    ];
    return {
      steps: steps.filter((step) => step !== false),
      warnings: warnings.filter((one) => typeof one === 'string'),
    };
  }

  async run(ctx: StepContext): Promise<StepResult> {
    const { cluster, step } = ctx;
    const side = cluster.oldSides.find(({ id }) => id === step.memo.oldSide);
    if (!side) return done;
    const isInReach = claimsOf(side).length > 0 && (await this.sides.isInReach(cluster, side));
    const scope = isInReach ? await this.access.scopeOf(ctx, { placement: side }) : undefined;
    if (step.action === 'Delete')
      return scope
        ? removeClaims(scope, claimsOf(side))
        : blocked(
            Reason.ContextUnreachable,
            `Context ${side.spec.context} cannot be used. To only forget it, set keepData`,
          );
    if (scope && side.phase === 'Comparing') await removeReaders(scope, side);
    await this.placements.remove(cluster, side);
    return doneWith(`The hub has let go of ${describePlace(side.spec)}`);
  }
}
