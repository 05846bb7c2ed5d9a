export interface ListChange<Item> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED';
  object: Item;
  /** Why the object has left the list. Only tables show this. */
  note?: string;
}

/** Status fields that change with every poll. A change in these alone is not reported. */
const VOLATILE_FIELDS = new Set([
  'observedAt',
  'latencyMs',
  'revision',
  'raftIndex',
  'raftAppliedIndex',
  'dbSizeBytes',
  'dbSizeInUseBytes',
  'doneBytes',
]);

function fingerprintOf(item: unknown): string {
  const { status, progress: _progress, ...declared } = item as { status?: unknown; progress?: unknown };
  const observed = JSON.stringify(status, (key, value: unknown) => (VOLATILE_FIELDS.has(key) ? undefined : value));
  return `${JSON.stringify(declared)} ${observed}`;
}

/** The items that a watch has printed, so that it prints only changes. */
export class WatchCache<Item> {
  private readonly items = new Map<string, Item>();

  constructor(private readonly nameOf: (item: Item) => string) {}

  put(object: Item): ListChange<Item>[] {
    const known = this.items.get(this.nameOf(object));
    this.items.set(this.nameOf(object), object);
    if (!known) return [{ type: 'ADDED', object }];
    return fingerprintOf(known) === fingerprintOf(object) ? [] : [{ type: 'MODIFIED', object }];
  }

  /** Reports the item as DELETED, in its `latest` state if given, or else as it was last seen. */
  remove(name: string, note: string, latest?: Item): ListChange<Item>[] {
    const known = this.items.get(name);
    this.items.delete(name);
    return known ? [{ type: 'DELETED', object: latest ?? known, note }] : [];
  }

  replaceAll(listed: Item[]): ListChange<Item>[] {
    const names = new Set(listed.map(this.nameOf));
    const missing = [...this.items.keys()].filter((name) => !names.has(name));
    return [...missing.flatMap((name) => this.remove(name, 'gone')), ...listed.flatMap((item) => this.put(item))];
  }
}
