import { sharedLength } from './key-bytes.js';

/** Where a listing continues. */
export interface KeyCursor {
  from: Buffer;
  /** The next read covers the keys that share this many bytes with `from`. */
  depth: number;
}

const DENSE_RANGE_KEYS = 500;
/** A range widens a byte at a time for this many misses, and then faster, for names that share a long beginning. */
const SINGLE_STEPS = 3;

/**
 * Chooses the range of each read. etcd counts every key in a range whatever the limit, so asking for "the rest" once
 * per group would walk its index once per group. A read covers only the keys that begin as the last two entries did.
 */
export class KeyWindow {
  /** Among many keys a wider range is costly, so the adjacent range is tried first. */
  private isDense = true;
  private isAdjacent = false;
  private misses = 0;
  private previous?: Buffer;

  constructor(
    private readonly prefix: Buffer,
    public cursor: KeyCursor | undefined,
  ) {}

  /** Moves on from a range that has been read to its end, and that held `keys` keys. */
  pass(end: Buffer | undefined, keys: number): void {
    if (keys > 0) this.isDense = keys >= DENSE_RANGE_KEYS;
    const triesAdjacent = this.isDense && (keys > 0 || !this.isAdjacent);
    this.misses = keys > 0 ? 0 : this.misses + Number(!triesAdjacent);
    this.isAdjacent = triesAdjacent;
    this.moveTo(end, (this.cursor?.depth ?? 0) - (triesAdjacent ? 0 : Math.max(1, this.misses - SINGLE_STEPS)));
  }

  /** Moves on within a range, which continues at `next`, after the entries `before` and `last`. */
  narrow(next: Buffer | undefined, last: Buffer, before: Buffer | undefined, keys: number): void {
    const shared = Math.min(sharedLength(last, before ?? this.previous ?? last), last.length - 1);
    this.isDense = keys >= DENSE_RANGE_KEYS;
    this.misses = 0;
    this.isAdjacent = false;
    this.previous = last;
    this.moveTo(next, this.isDense ? Math.max(shared, this.cursor?.depth ?? 0, this.prefix.length + 1) : shared);
  }

  private moveTo(from: Buffer | undefined, depth: number): void {
    const isWithin = from?.subarray(0, this.prefix.length).equals(this.prefix);
    this.cursor =
      from && isWithin ? { from, depth: Math.max(this.prefix.length, Math.min(depth, from.length)) } : undefined;
  }
}
