import { pause } from '../lib/time.js';
import { HubUnreachable } from './api.js';
import { usageError } from './exit.js';
import { printList, rowsOf, type ListOutputOptions, type NamedTable, type Table } from './listing.js';
import { print, printData, printDocument, printStderr } from './output.js';
import { TableLayout, type Cell } from './table-layout.js';
import { WatchCache, type ListChange } from './watch-cache.js';

const ROUND_MS = 1000;

export interface WatchOptions extends ListOutputOptions {
  watch?: boolean;
  outputWatchEvents?: boolean;
}

/** Prints a list whose items come over time. */
export class WatchPrinter<Item> {
  private readonly layout = new TableLayout();
  private hasBegun = false;

  constructor(
    private readonly table: Table<Item>,
    private readonly options: WatchOptions,
  ) {}

  async print(changes: ListChange<Item>[]): Promise<void> {
    if (changes.length === 0) return;
    const { table, options } = this;
    const values = changes.map(({ type, object }) => (options.outputWatchEvents ? { type, object } : object));
    if (options.output === 'json') for (const value of values) await printData('json', value, { oneLine: true });
    else if (options.output === 'yaml') for (const value of values) await printDocument(value);
    else if (options.output === 'name' && table.nameOf) {
      for (const { type, object } of changes)
        print([options.outputWatchEvents ? `${type} ` : '', table.nameOf(object)]);
    } else print(this.layout.format(this.rowsOf(changes)));
    this.hasBegun = true;
  }

  private rowsOf(changes: ListChange<Item>[]): Cell[][] {
    const { table, options } = this;
    const row = (event: string, cells: Cell[] = []): Cell[] => (options.outputWatchEvents ? [event, ...cells] : cells);
    const headings = this.hasBegun ? [] : rowsOf(table, [], options).map((cells) => row('EVENT', cells));
    const rows = changes.map(({ type, object, note }) => {
      const [cells] = rowsOf(table, [object], { ...options, headers: false });
      return [...row(type, cells), note && !options.outputWatchEvents ? `(${note})` : ''];
    });
    return [...headings, ...rows];
  }
}

export interface Listing<Item> {
  table: NamedTable<Item>;
  ifEmpty: string;
  read(): Promise<Item[]>;
  /** One round of a watch, for a kind that has a stream. Other kinds are polled with `read`. */
  follow?(known: WatchCache<Item>): AsyncIterable<ListChange<Item>[]>;
}

/** Prints the changes of one round after another. After its first result, it survives a restart of the hub. */
export async function runWatch<Item>(
  list: WatchPrinter<Item>,
  ifEmpty: string,
  round: () => AsyncIterable<ListChange<Item>[]>,
): Promise<never> {
  let state: 'starting' | 'watching' | 'away' = 'starting';
  for (; ; await pause(ROUND_MS)) {
    try {
      for await (const changes of round()) {
        if (state === 'starting' && changes.length === 0) printStderr(`${ifEmpty} Watching.`);
        if (state === 'away') printStderr('The hub is back.');
        state = 'watching';
        await list.print(changes);
      }
    } catch (error) {
      if (state === 'starting' || !(error instanceof HubUnreachable)) throw error;
      if (state === 'watching') printStderr(`${error.message} Trying again.`);
      state = 'away';
    }
  }
}

export function checkWatchFlags({ watch: isWatch, outputWatchEvents }: WatchOptions): void {
  if (outputWatchEvents && !isWatch) throw usageError('--output-watch-events needs --watch.');
}

export async function listOrWatch<Item>(listing: Listing<Item>, options: WatchOptions): Promise<void> {
  const { table, ifEmpty } = listing;
  checkWatchFlags(options);
  if (!options.watch) return printList(table, await listing.read(), options, ifEmpty);
  const known = new WatchCache(table.nameOf);
  async function* poll(): AsyncIterable<ListChange<Item>[]> {
    yield known.replaceAll(await listing.read());
  }
  return runWatch(new WatchPrinter(table, options), ifEmpty, () => listing.follow?.(known) ?? poll());
}
