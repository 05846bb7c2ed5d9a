export interface BatchOptions<Item> {
  keyOf(item: Item): string;
  merge(earlier: Item, later: Item): Item;
  write(items: Item[]): Promise<void>;
}

/** Gathers items to be written together. It holds one for each key, so it stays bounded while writes fail. */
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

  /** Joins the write in progress, if there is one. What could not be written is kept for the next. */
  flush(): Promise<void> {
    this.flushing ??= this.writePending().finally(() => (this.flushing = undefined));
    return this.flushing;
  }

  private async writePending(): Promise<void> {
    const items = this.take();
    if (items.length === 0) return;
    try {
      await this.options.write(items);
    } catch (error) {
      for (const item of [...items, ...this.take()]) this.add(item);
      throw error;
    }
  }

  private take(): Item[] {
    const items = [...this.pending.values()];
    this.pending = new Map();
    return items;
  }
}
