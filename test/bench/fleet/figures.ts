export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** The same figure for what the hub is compared with. */
  baseline?: { name: string; value: number };
  /** The most that the value should be. */
  target?: number;
}

export function percentile(values: number[], share: number): number {
  if (values.length === 0) throw new Error('Nothing was measured.');
  return Float64Array.from(values).sort()[Math.max(0, Math.ceil(share * values.length) - 1)]!;
}

export async function msFor(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export function numbersBelow(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

function rounded(value: number): number {
  return Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3));
}

export function presented({ name, value, unit, baseline, target }: Figure): Figure & { met?: boolean } {
  return {
    name,
    value: rounded(value),
    unit,
    baseline: baseline && { ...baseline, value: rounded(baseline.value) },
    ...(target !== undefined && { target: rounded(target), met: value <= target }),
  };
}

export function describe(figure: Figure): string {
  const { name, value, unit, baseline, target, met } = presented(figure);
  const amount = (number: number) => `${number} ${unit}`.trim();
  const notes = [
    baseline && `${baseline.name}: ${amount(baseline.value)}`,
    target !== undefined && `at most ${amount(target)}: ${met ? 'met' : 'MISSED'}`,
  ].filter(Boolean);
  return `  ${name}: ${amount(value)}${notes.length > 0 ? `  (${notes.join('; ')})` : ''}`;
}
