import { codeOf } from '../../lib/errors.js';

/** Postgres' classes for bad data, a broken constraint, and a value beyond its limits. */
const ROW_FAULT = /^(22|23|54)\w{3}$/;

/**
 * Writes the items, and takes them out of the array. An item whose data Postgres refuses is dropped, the others are
 * written, and only then does the call reject. After any other failure the array holds the unwritten items.
 */
export async function writeEach<Item>(
  items: Item[],
  write: (some: Item[]) => Promise<void>,
  most = items.length,
): Promise<void> {
  const faults: unknown[] = [];
  for (let size = most; items.length > 0;) {
    const some = items.slice(0, size);
    try {
      await write(some);
      size = Math.min(2 * size, most);
    } catch (error) {
      if (!ROW_FAULT.test(codeOf(error) ?? '')) throw error;
      size = Math.ceil(some.length / 2);
      if (some.length > 1) continue;
      faults.push(error);
    }
    items.splice(0, some.length);
  }
  if (faults.length > 0) throw faults[0];
}

export interface BatchOptions<Item> {
  keyOf(item: Item): string;
  merge(earlier: Item, later: Item): Item;
  write(items: Item[]): Promise<void>;
  /** The most items in one write. */
  mostPerWrite?: number;
  /** Whether an item that could not be written is too old to keep. */
  isExpired?(item: Item): boolean;
}

/** Collects items to be written together. It holds one item for each key, so it stays bounded while writes fail. */
export class Batch<Item> {
  private pending = new Map<string, Item>();
  private flushing?: Promise<void>;

  constructor(private readonly options: BatchOptions<Item>) {}

  get isFlushing(): boolean {
    return this.flushing !== undefined;
  }

  add(item: Item): void {
    const key = this.options.keyOf(item);
    const earlier = this.pending.get(key);
    this.pending.set(key, earlier ? this.options.merge(earlier, item) : item);
  }

  /** Joins the write in progress, if there is one. Items that could not be written are kept for the next flush. */
  flush(): Promise<void> {
    this.flushing ??= this.writePending().finally(() => (this.flushing = undefined));
    return this.flushing;
  }

  private async writePending(): Promise<void> {
    const items = this.take();
    if (items.length === 0) return;
    try {
      await writeEach(items, (some) => this.options.write(some), this.options.mostPerWrite);
    } catch (error) {
      for (const item of [...items, ...this.take()]) if (!this.options.isExpired?.(item)) this.add(item);
      throw error;
    }
  }

  private take(): Item[] {
    const items = [...this.pending.values()];
    this.pending = new Map();
    return items;
  }
}
