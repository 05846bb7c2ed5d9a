import type { Change } from './live-list.js';

/** These move with every poll, and are no news by themselves. */
const READINGS = new Set([
  'observedAt',
  'latencyMs',
  'revision',
  'raftIndex',
  'raftAppliedIndex',
  'dbSizeBytes',
  'dbSizeInUseBytes',
  'doneBytes',
]);

function essenceOf(item: unknown): string {
  const { status, progress: _progress, ...declared } = item as { status?: unknown; progress?: unknown };
  const observed = JSON.stringify(status, (key, value: unknown) => (READINGS.has(key) ? undefined : value));
  return `${JSON.stringify(declared)} ${observed}`;
}

/** What a watch has shown, so that it shows only what differs. */
export class KnownItems<Item> {
  private readonly items = new Map<string, Item>();

  constructor(private readonly nameOf: (item: Item) => string) {}

  put(object: Item): Change<Item>[] {
    const known = this.items.get(this.nameOf(object));
    this.items.set(this.nameOf(object), object);
    if (!known) return [{ type: 'ADDED', object }];
    return essenceOf(known) === essenceOf(object) ? [] : [{ type: 'MODIFIED', object }];
  }

  /** Tells of it as it was last seen, unless its `latest` state is given. */
  remove(name: string, note: string, latest?: Item): Change<Item>[] {
    const known = this.items.get(name);
    this.items.delete(name);
    return known ? [{ type: 'DELETED', object: latest ?? known, note }] : [];
  }

  replaceAll(listed: Item[]): Change<Item>[] {
    const names = new Set(listed.map(this.nameOf));
    const missing = [...this.items.keys()].filter((name) => !names.has(name));
    return [...missing.flatMap((name) => this.remove(name, 'gone')), ...listed.flatMap((item) => this.put(item))];
  }
}
