import { usageError } from './exit.js';
import { isDataFormat, print, printData, printStderr, type OutputFormat } from './output.js';
import { formatTable, type Cell } from './table-layout.js';
import type { Text } from './text.js';

export interface ListOutputOptions {
  output: OutputFormat | 'wide' | 'name';
  headers?: boolean;
}

type CellOf<Item> = (item: Item) => Cell;

export interface Table<Item> {
  /** The columns, by heading. A column marked `wide` shows only with `-o wide`. */
  columns: Record<string, CellOf<Item> | { wide: CellOf<Item> }>;
  /** What `-o name` prints, and other commands take. */
  nameOf?: (item: Item) => string;
}

export type NamedTable<Item> = Required<Table<Item>>;

export function rowsOf<Item>({ columns }: Table<Item>, items: Item[], options?: ListOutputOptions): Cell[][] {
  const shown = Object.entries(columns).flatMap(([heading, column]) => {
    if (typeof column === 'function') return [{ heading, cellOf: column }];
    return options?.output === 'wide' ? [{ heading, cellOf: column.wide }] : [];
  });
  const rows = items.map((item) => shown.map(({ cellOf }) => cellOf(item)));
  return options?.headers === false ? rows : [shown.map(({ heading }) => heading), ...rows];
}

export function tabulate<Item>(table: Table<Item>, items: Item[], options?: ListOutputOptions): Text {
  return formatTable(rowsOf(table, items, options));
}

export function noneFound(plural: string, namespace?: string): string {
  return `No ${plural} found${namespace ? ` in namespace ${namespace}` : ''}.`;
}

export async function printList<Item>(
  table: Table<Item>,
  items: Item[],
  options: ListOutputOptions,
  ifEmpty: string,
): Promise<void> {
  if (isDataFormat(options.output)) await printData(options.output, { items });
  else if (items.length === 0) printStderr(ifEmpty);
  else if (options.output === 'name' && table.nameOf) print(items.map(table.nameOf).join('\n'));
  else print(tabulate(table, items, options));
}

export function parseLimit(limit: string): number {
  if (!/^\d+$/.test(limit)) throw usageError('--limit must be a whole number, or 0 for all.');
  return Number(limit) || Infinity;
}
