import { sharedLength } from './key-bytes.js';

/** Where a listing goes on. */
export interface Cursor {
  from: Buffer;
  /** The next read covers the keys that share this many bytes with `from`. */
  depth: number;
}

const CROWD = 500;
/** A range widens a byte at a time this often, and then faster, for names that share a long beginning. */
const SINGLE_STEPS = 3;

/**
 * Chooses the range of each read. etcd counts every key in a range whatever the limit, so asking for "the rest" once
 * per group would walk its index once per group. A read covers only the keys that begin as the last two entries did.
 */
export class KeyWindow {
  /** Among many keys a wider range is costly, so the one next door is tried first. */
  private isCrowded = true;
  private isNextDoor = false;
  private misses = 0;
  private previous?: Buffer;

  constructor(
    private readonly prefix: Buffer,
    public cursor: Cursor | undefined,
  ) {}

  /** The range has been read to its end. */
  pass(end: Buffer | undefined, keys: number): void {
    if (keys > 0) this.isCrowded = keys >= CROWD;
    const goesNextDoor = this.isCrowded && (keys > 0 || !this.isNextDoor);
    this.misses = keys > 0 ? 0 : this.misses + Number(!goesNextDoor);
    this.isNextDoor = goesNextDoor;
    this.moveTo(end, (this.cursor?.depth ?? 0) - (goesNextDoor ? 0 : Math.max(1, this.misses - SINGLE_STEPS)));
  }

  /** The range goes on at `next`, after the entries `before` and `last`. */
  narrow(next: Buffer | undefined, last: Buffer, before: Buffer | undefined, keys: number): void {
    const shared = Math.min(sharedLength(last, before ?? this.previous ?? last), last.length - 1);
    this.isCrowded = keys >= CROWD;
    this.misses = 0;
    this.isNextDoor = false;
    this.previous = last;
    this.moveTo(next, this.isCrowded ? Math.max(shared, this.cursor?.depth ?? 0, this.prefix.length + 1) : shared);
  }

  private moveTo(from: Buffer | undefined, depth: number): void {
    const isWithin = from?.subarray(0, this.prefix.length).equals(this.prefix);
    this.cursor =
      from && isWithin ? { from, depth: Math.max(this.prefix.length, Math.min(depth, from.length)) } : undefined;
  }
}
