import { stripVTControlCharacters } from 'node:util';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { formatData } from './output.js';
import { formatTable, TableLayout } from './table-layout.js';
import { renderText, takesColour, tinted } from './text.js';

const STEERING = 'a\x1b[2J\x9b31m\r\x07\x7fb';

describe('colour', () => {
  it('is for a terminal that has not declined it', () => {
    expect([
      takesColour({ isTTY: true }, {}),
      takesColour({}, {}),
      takesColour({ isTTY: true }, { NO_COLOR: '1' }),
      takesColour({ isTTY: true }, { TERM: 'dumb' }),
    ]).toEqual([true, false, false, false]);
  });

  it('moves no column', () => {
    const table = formatTable([
      ['HEALTH', 'NAME'],
      [tinted('Unavailable'), 'a'],
      [tinted('Healthy'), undefined],
    ]);
    expect(renderText(table, false)).toBe('HEALTH        NAME\nUnavailable   a\nHealthy       -');
    expect(renderText(table, true)).toContain('\x1b[31mUnavailable\x1b[39m');
    expect(stripVTControlCharacters(renderText(table, true))).toBe(renderText(table, false));
  });
});

describe('a table', () => {
  it('gives an ideograph two columns, and an accent none', () => {
    const rows = ['東京', 'e\u0301', 'abc'].map((name) => [name, '|']);
    expect(renderText(formatTable(rows), false)).toBe('東京   |\ne\u0301      |\nabc    |');
  });

  it('lines later rows up with earlier ones', () => {
    const layout = new TableLayout();
    layout.format([['NAMESPACE', 'NAME']]);
    expect(renderText(layout.format([['shop', 'orders', '']]), false)).toBe('shop        orders');
  });
});

describe('control characters', () => {
  it('become spaces in text, coloured or not', () => {
    expect(renderText([STEERING, tinted('ok', '\x1b\u202e')], true)).toBe('a [2J 31m   b\x1b[32m  \x1b[39m');
  });

  it.for(['json', 'yaml'] as const)('are escaped in %s, and read back the same', async (format) => {
    const value = { [STEERING]: STEERING, lines: `one\n${STEERING}\n`, next: '\x85' };
    const text = await formatData(format, value);
    expect(text).not.toMatch(/[^\P{Cc}\n]/u);
    expect(parse(text)).toEqual(value);
  });
});
