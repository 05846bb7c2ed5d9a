import { SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import { useUrlState } from './filters';

const RANGES = Object.entries({ '1h': 1, '6h': 6, '24h': 24, '7d': 168, '30d': 720 }).map(([range, hours]) => ({
  range,
  seconds: 3600 * hours,
}));

/** The range that the URL names. Without one, it is the shortest that reaches back `reachMs`. */
export function useRange(reachMs = 0): { range: string; seconds: number } {
  const asked = useUrlState()[0].get('range');
  const fitting = RANGES.reduceRight((longer, one) => (1000 * one.seconds >= reachMs ? one : longer));
  return RANGES.find(({ range }) => range === asked) ?? fitting;
}

export function RangeChoice({ range }: { range: string }): ReactNode {
  const [, change] = useUrlState();
  return (
    <SegmentedControl
      size="xs"
      aria-label="Range"
      value={range}
      data={RANGES.map((one) => one.range)}
      onChange={(next) => change({ range: next })}
    />
  );
}
