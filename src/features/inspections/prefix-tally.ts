import { displayKey } from '../../clients/etcd/key-bytes.js';
import type { WriteKind } from '../../clients/etcd/write-watch.js';
import type { KeyCensus } from './key-census.js';

export const MAX_PREFIXES = 50;
export const OTHER_PREFIXES = '(other)';
const MAX_UNTRACKED = 1000;
const LONGEST_PREFIX = 200;

export interface PrefixFigures {
  prefix: string;
  keys: number;
  /** `puts` and `deletes` are totals since the hub began to count this prefix. */
  puts: number;
  deletes: number;
  /** The rate in the last round. */
  writesPerSecond: number;
}

interface Writes extends Record<WriteKind, number> {
  thisRound: number;
}

const noWrites = (): Writes => ({ put: 0, delete: 0, thisRound: 0 });

/** Counts writes for a bounded set of prefixes: the busiest and the largest. The rest are summed. */
export class PrefixTally {
  private tracked = new Map<string, Writes>();
  private readonly other = noWrites();
  /** This round's writes to untracked prefixes, so that a busy prefix can become tracked. */
  private readonly untracked = new Map<string, number>();

  note(prefix: string, kind: WriteKind): void {
    const isShortEnough = prefix.length <= LONGEST_PREFIX;
    if (isShortEnough && !this.tracked.has(prefix) && this.tracked.size < MAX_PREFIXES)
      this.tracked.set(prefix, noWrites());
    const writes = this.tracked.get(prefix) ?? this.other;
    writes[kind] += 1;
    writes.thisRound += 1;
    if (isShortEnough && writes === this.other && (this.untracked.has(prefix) || this.untracked.size < MAX_UNTRACKED))
      this.untracked.set(prefix, (this.untracked.get(prefix) ?? 0) + 1);
  }

  /** Ends a round that took `seconds`. The largest prefixes come first, and the sum of the untracked ones last. */
  report({ total, counts }: KeyCensus, seconds: number): PrefixFigures[] {
    this.chooseTracked(counts);
    const figuresOf = (prefix: string, keys: number, writes: Writes): PrefixFigures => {
      const writesPerSecond = seconds > 0 ? Number((writes.thisRound / seconds).toPrecision(3)) : 0;
      writes.thisRound = 0;
      return { prefix, keys, puts: writes.put, deletes: writes.delete, writesPerSecond };
    };
    const named = [...this.tracked]
      .map(([prefix, writes]) => figuresOf(displayKey(Buffer.from(prefix, 'latin1')), counts.get(prefix) ?? 0, writes))
      .sort((a, b) => b.keys - a.keys);
    const otherKeys = named.reduce((left, { keys }) => left - keys, total);
    const rest = figuresOf(OTHER_PREFIXES, Math.max(0, otherKeys), this.other);
    return rest.keys + rest.puts + rest.deletes > 0 ? [...named, rest] : named;
  }

  private chooseTracked(counts: KeyCensus['counts']): void {
    const ranked = (amounts: [string, number][]): string[] =>
      amounts
        .filter(([prefix, amount]) => amount > 0 && prefix.length <= LONGEST_PREFIX)
        .sort((a, b) => b[1] - a[1])
        .map(([prefix]) => prefix);
    const busiest = ranked([
      ...[...this.tracked].map(([prefix, { thisRound }]): [string, number] => [prefix, thisRound]),
      ...this.untracked,
    ]);
    const chosen = [
      ...new Set([...busiest.slice(0, MAX_PREFIXES / 2), ...ranked([...counts]), ...this.tracked.keys()]),
    ].slice(0, MAX_PREFIXES);
    const earlier = this.tracked;
    const writesOf = (prefix: string): Writes =>
      earlier.get(prefix) ?? { ...noWrites(), thisRound: this.untracked.get(prefix) ?? 0 };
    this.tracked = new Map(chosen.map((prefix) => [prefix, writesOf(prefix)]));
    // The round's writes move with their prefix. The totals do not, since a counter must never fall.
    for (const prefix of chosen) this.other.thisRound -= earlier.has(prefix) ? 0 : (this.untracked.get(prefix) ?? 0);
    for (const [prefix, { thisRound }] of earlier) this.other.thisRound += this.tracked.has(prefix) ? 0 : thisRound;
    this.untracked.clear();
  }
}
