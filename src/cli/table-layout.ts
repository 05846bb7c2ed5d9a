import { createRequire } from 'node:module';
import { joinText, sanitise, type Text, type Tinted } from './text.js';

export type Cell = string | number | Tinted | undefined;

const GAP = 3;

function wordsOf(cell: Cell): string {
  return sanitise(typeof cell === 'object' ? cell.words : String(cell ?? '-')).replaceAll('\n', ' ');
}

/** Loading `string-width` takes some 50 ms, and most tables are plain ASCII. */
function widthOf(words: string): number {
  if (/^[ -~]*$/.test(words)) return words.length;
  return (createRequire(import.meta.url)('string-width') as typeof import('string-width')).default(words);
}

/** Columns only widen, so that rows which come later line up with those before. */
export class TableLayout {
  private readonly widths: number[] = [];

  format(rows: Cell[][]): Text {
    for (const row of rows)
      for (const [index, cell] of row.entries())
        this.widths[index] = Math.max(this.widths[index] ?? 0, widthOf(wordsOf(cell)));
    const lines = rows.map((row) => this.formatRow(row));
    return joinText(lines, '\n');
  }

  private formatRow(row: Cell[]): Text {
    const last = row.findLastIndex((cell) => cell !== '');
    return row.slice(0, last + 1).map((cell, index) => {
      const words = wordsOf(cell);
      const padding = index < last ? (this.widths[index] ?? 0) - widthOf(words) + GAP : 0;
      return [typeof cell === 'object' ? { ...cell, words } : words, ' '.repeat(padding)];
    });
  }
}

export function formatTable(rows: Cell[][]): Text {
  return new TableLayout().format(rows);
}
