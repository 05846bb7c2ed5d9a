import { formatSpan } from '../support/words.js';

export type OutputFormat = 'table' | 'json' | 'yaml';

/** Text from a server or a user must not be able to steer the terminal. */
export function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, ' ');
}

export function print(text: string): void {
  process.stdout.write(`${plain(text)}\n`);
}

/** Progress and remarks go to stderr, so that stdout can be piped. */
export function remark(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

export function formatTable(rows: (string | number | undefined)[][]): string {
  const cells = rows.map((row) => row.map((cell) => String(cell ?? '-').replaceAll('\n', ' ')));
  const widths = cells.reduce<number[]>(
    (widest, row) => row.map((cell, index) => Math.max(cell.length, widest[index] ?? 0)),
    [],
  );
  return cells
    .map((row) =>
      row
        .map((cell, index) => cell.padEnd(widths[index] ?? 0))
        .join('   ')
        .trimEnd(),
    )
    .join('\n');
}

export async function printData(format: 'json' | 'yaml', value: unknown): Promise<void> {
  const text =
    format === 'json'
      ? JSON.stringify(value, null, 2)
      : (await import('yaml')).stringify(value, { version: '1.1', aliasDuplicateObjects: false });
  process.stdout.write(`${text.trimEnd()}\n`);
}

export async function printList<Item>(
  format: OutputFormat,
  items: Item[],
  table: (items: Item[]) => string,
  plural: string,
): Promise<void> {
  if (format !== 'table') await printData(format, { items });
  else if (items.length > 0) print(table(items));
  else remark(`No ${plural} found.`);
}

/** One document of a YAML stream. */
export async function printDocument(value: unknown, { first = false, comments = [] as string[] } = {}): Promise<void> {
  if (!first) print('---');
  // A comment that held any kind of line break would go on as part of the manifest.
  for (const comment of comments) print(`# ${comment.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')}`);
  await printData('yaml', value);
}

export function formatAge(time: string | undefined): string | undefined {
  return time && formatSpan(Date.now() - Date.parse(time));
}

export function ago(time: string | undefined): string | undefined {
  return time && `${formatAge(time)} ago`;
}
