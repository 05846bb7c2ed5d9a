import type { PlacementStore } from '../../core/inventory/clusters/placement.store.js';
import type { StepContext } from '../../core/operations/procedure.js';

/** Records that the source or the copy takes writes again, and for how long writes were stopped. */
export async function recordWriteStopEnd(ctx: StepContext, placements: PlacementStore): Promise<void> {
  const { other } = ctx.cluster;
  if (!other || other.role === 'Bridged' || other.stoppedAt === undefined) return;
  if (ctx.step.memo.writesStoppedMs === undefined)
    await ctx.remember({ writesStoppedMs: Date.now() - other.stoppedAt });
  await placements.save(ctx.cluster, { ...other, stoppedAt: undefined });
}

/** Returns `undefined` unless a write stop has ended in this operation. */
export function describeWriteStop({ operation }: StepContext): string | undefined {
  const stoppedMs = operation.steps.map(({ memo }) => memo.writesStoppedMs).find((value) => typeof value === 'number');
  return stoppedMs === undefined ? undefined : `Writes were stopped for ${(stoppedMs / 1000).toFixed(1)} s`;
}
