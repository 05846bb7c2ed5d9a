import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { isObject } from '../../../lib/json.js';

/** A number that JavaScript would round or write differently, such as 12345678901234567890 or 1.0. */
export class WrittenNumber {
  constructor(readonly digits: string) {}
}

/** Matches a string (with the colon that makes it a key, if any) or a number. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|(-?\d[-+.\deE]*)/g;

/** Reads JSON, and keeps each number as it is written. Throws if the result would lose any of what the bytes say. */
export function readExactJson(bytes: Buffer): unknown {
  if (!isUtf8(bytes)) throw new Error('it is not UTF-8');
  // Node 20 gives a reviver no source text, so each `WrittenNumber` is wrapped as a string under a unique key.
  const mark = randomUUID();
  let [keysWritten, keysRead] = [0, 0];
  const marked = bytes.toString().replace(TOKEN, (token, colon?: string, digits?: string) => {
    if (colon) keysWritten += 1;
    const isKept = digits === undefined || String(JSON.parse(digits)) === digits;
    return isKept ? token : `{"${mark}":"${digits}"}`;
  });
  const value: unknown = JSON.parse(marked, (_key, nested: unknown) => {
    if (!isObject(nested)) return nested;
    if (Object.hasOwn(nested, mark)) return new WrittenNumber(nested[mark] as string);
    keysRead += Object.keys(nested).length;
    return nested;
  });
  if (keysRead !== keysWritten) throw new Error('a key is given twice');
  return value;
}
