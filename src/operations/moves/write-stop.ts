import type { Placements } from '../../clusters/placements.js';
import type { Turn } from '../procedure.js';

/** Notes that one side takes writes again. */
export async function endStop(turn: Turn, placements: Placements): Promise<void> {
  const { other } = turn.cluster;
  if (!other || other.role === 'Bridged' || other.stoppedAt === undefined) return;
  if (turn.step.memo.writesStoppedMs === undefined)
    await turn.remember({ writesStoppedMs: Date.now() - other.stoppedAt });
  await placements.setOther(turn.cluster, { ...other, stoppedAt: undefined });
}

/** Nothing unless a stop has ended in this operation. */
export function describeStop({ operation }: Turn): string | undefined {
  const stoppedMs = operation.steps.map(({ memo }) => memo.writesStoppedMs).find((value) => typeof value === 'number');
  return stoppedMs === undefined ? undefined : `Writes were stopped for ${(stoppedMs / 1000).toFixed(1)} s`;
}
