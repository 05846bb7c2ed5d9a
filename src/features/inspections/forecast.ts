export interface SizePoint {
  time: number;
  bytes: number;
}

/** etcd's own alert looks this far back. */
export const TREND_MS = 4 * 3_600_000;
const MOST_POINTS = 64;
const FEWEST_POINTS = 10;

/** Adds a point. A database file that has shrunk was defragmented, so its earlier points are dropped. */
export function extendTrend(points: SizePoint[], next: SizePoint): SizePoint[] {
  const shrank = next.bytes < 0.9 * (points.at(-1)?.bytes ?? 0);
  const kept = shrank ? [] : points.filter(({ time }) => time >= next.time - TREND_MS);
  if (kept.length < MOST_POINTS) return [...kept, next];
  // Drops the point whose neighbours are closest, so that the rest stay evenly spread.
  const gaps = kept.map((_, index) => (kept[index + 1] ?? next).time - (kept[index - 1]?.time ?? -Infinity));
  return [...kept.toSpliced(gaps.indexOf(Math.min(...gaps)), 1), next];
}

/** By least squares, in bytes per millisecond. */
function slopeOf(points: SizePoint[]): number {
  const sum = (term: (point: SizePoint) => number): number => points.reduce((total, point) => total + term(point), 0);
  const [meanTime, meanBytes] = [sum(({ time }) => time) / points.length, sum(({ bytes }) => bytes) / points.length];
  return (
    sum(({ time, bytes }) => (time - meanTime) * (bytes - meanBytes)) / sum(({ time }) => (time - meanTime) ** 2) || 0
  );
}

/** `undefined` unless both the whole trend and its later half grow, so one bulk load soon leaves the forecast. */
export function msUntilFull(points: SizePoint[], quotaBytes: number): number | undefined {
  const last = points.at(-1);
  if (!last || points.length < FEWEST_POINTS) return undefined;
  const middle = (last.time + (points[0]?.time ?? 0)) / 2;
  const slope = Math.min(slopeOf(points), slopeOf(points.filter(({ time }) => time >= middle)));
  return slope > 0 ? Math.max(0, quotaBytes - last.bytes) / slope : undefined;
}
