import { pause } from '../lib/time.js';
import { HubUnreachable } from './api.js';
import { usageError } from './exit.js';
import { printList, type NamedTable } from './listing.js';
import { printStderr } from './output.js';
import { WatchCache } from './watch-cache.js';
import { WatchPrinter, type ListChange, type WatchOptions } from './watch-printer.js';

const ROUND_MS = 1000;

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
