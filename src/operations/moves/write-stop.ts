import type { Turn } from '../procedure.js';

function remembered({ operation }: Turn, field: 'stoppedAt' | 'writesStoppedMs'): number | undefined {
  return operation.steps.map(({ memo }) => memo[field]).find((value) => typeof value === 'number');
}

/** Noted just before the alarm is raised. */
export function stoppedAtOf(turn: Turn): number | undefined {
  return remembered(turn, 'stoppedAt');
}

/** Notes, once, that writes go on. Resolves to how long they were stopped, if they were. */
export async function endStop(turn: Turn): Promise<number | undefined> {
  const stoppedAt = stoppedAtOf(turn);
  if (stoppedAt !== undefined && remembered(turn, 'writesStoppedMs') === undefined)
    await turn.remember({ writesStoppedMs: Date.now() - stoppedAt });
  return remembered(turn, 'writesStoppedMs');
}

export function describeStop(stoppedMs = 0): string {
  return `Writes were stopped for ${(stoppedMs / 1000).toFixed(1)} s`;
}
