import { MAX_DEPTH, tooLarge } from './input-limits.js';
import { parseJson } from './json.js';

/** Once parsed, a value of two characters can take sixty bytes. A typical manifest has under 50 values. */
const MAX_VALUES = 500_000;

/** Counts the keys in the text, duplicates included. Returns `undefined` if the text is nested too deeply. */
function countWrittenKeys(text: string): number | undefined {
  let [keys, values, depth, inString] = [0, 0, 0, false];
  for (let index = 0; index < text.length; index += 1) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === '\\' ? 1 : 0;
    else if (character === ':') keys += 1;
    else if (character === ',') values += 1;
    else if (character === ']' || character === '}') depth -= 1;
    else if (character === '[' || character === '{') {
      values += 1;
      if ((depth += 1) > MAX_DEPTH) return undefined;
    }
    if (values > MAX_VALUES) throw tooLarge(`over ${MAX_VALUES} values`);
  }
  return keys;
}

function countKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const nested: unknown[] = Array.isArray(value) ? value : Object.values(value);
  return nested.reduce<number>((sum, one) => sum + countKeys(one), Array.isArray(value) ? 0 : nested.length);
}

/**
 * Reads JSON some fifty times faster than the YAML reader, without line numbers. Returns `undefined` for input that
 * the YAML reader must read or explain, such as a duplicate key, which `JSON.parse` would accept.
 */
export function readLargeJson(text: string): unknown {
  const writtenKeys = /^\s*[[{]/.test(text) ? countWrittenKeys(text) : undefined;
  const value = writtenKeys === undefined ? undefined : parseJson(text);
  return writtenKeys === countKeys(value) ? value : undefined;
}
