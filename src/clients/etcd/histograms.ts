import { familyIn } from './metrics.js';

/** Running totals: `counts[i]` observations were at most `bounds[i]`. The last bound is infinite. */
export interface Histogram {
  bounds: number[];
  counts: number[];
}

const MAX_BUCKETS = 500;
/** Every histogram that the hub reads is of seconds. */
const LARGEST_ESTIMATE = 86_400;
const BUCKET = /^\w+_bucket\{(.{0,200}?),?le="([^"]+)"\} (\S+)$/gm;

/** The histograms of one family, keyed by each series' labels other than `le`, as they are written. */
export function histogramsIn(metrics: Buffer, name: string): Map<string, Histogram> {
  const found = new Map<string, Histogram>();
  const lines = familyIn(metrics, `${name}_`).matchAll(BUCKET);
  for (const [, labels = '', bound, count] of [...lines].slice(0, MAX_BUCKETS)) {
    // A substring would keep the whole text alive.
    const series = Buffer.from(labels).toString();
    const histogram = found.get(series) ?? { bounds: [], counts: [] };
    histogram.bounds.push(bound === '+Inf' ? Infinity : Number(bound));
    histogram.counts.push(Number(count));
    found.set(series, histogram);
  }
  return found;
}

/** Estimates a quantile as Prometheus does, over the observations since `earlier`. `undefined` if there were none. */
export function quantileOf(
  share: number,
  { bounds, counts: totals }: Histogram,
  earlier?: Histogram,
): number | undefined {
  const counts = totals.map((total, index) => total - (earlier?.counts[index] ?? 0));
  const rank = share * (counts.at(-1) ?? 0);
  if (!(rank > 0)) return undefined;
  const index = counts.findIndex((count) => count >= rank);
  const [lower = 0, upper = 0] = [bounds[index - 1], bounds[index]];
  const [below = 0, within = 0] = [counts[index - 1], counts[index]];
  const estimate = upper === Infinity ? lower : lower + ((upper - lower) * (rank - below)) / (within - below);
  // The text comes from a server that a user named, and may hold anything.
  return estimate >= 0 && estimate <= LARGEST_ESTIMATE ? estimate : undefined;
}
