import { rowsOf, type ListOutputOptions, type NamedTable, type Table } from './listing.js';
import { print, printData, printDocument } from './output.js';
import { TableLayout, type Cell } from './table-layout.js';

export interface WatchOptions extends ListOutputOptions {
  watch?: boolean;
  outputWatchEvents?: boolean;
}

export interface ListChange<Item> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED';
  object: Item;
  /** Why the object has left the list. Only tables show this. */
  note?: string;
}

/** Prints a list whose items come over time. */
export class WatchPrinter<Item> {
  private readonly layout = new TableLayout();
  private hasBegun = false;

  constructor(
    private readonly table: Table<Item> | NamedTable<Item>,
    private readonly options: WatchOptions,
  ) {}

  async print(changes: ListChange<Item>[]): Promise<void> {
    if (changes.length === 0) return;
    const { table, options } = this;
    const values = changes.map(({ type, object }) => (options.outputWatchEvents ? { type, object } : object));
    if (options.output === 'json') for (const value of values) await printData('json', value, { oneLine: true });
    else if (options.output === 'yaml') for (const value of values) await printDocument(value);
    else if (options.output === 'name' && 'nameOf' in table) {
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
