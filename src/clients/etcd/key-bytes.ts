import { isUtf8 } from 'node:buffer';

/** As the end of a range this key means "to the last key", and as its start "from the first". */
export const OPEN_END = Buffer.of(0);

/** The first key after all that begin with `prefix`, or `undefined` if there is none. */
export function endOfPrefix(prefix: Buffer): Buffer | undefined {
  const last = prefix.findLastIndex((byte) => byte < 0xff);
  if (last < 0) return undefined;
  const end = Buffer.from(prefix.subarray(0, last + 1));
  end.writeUInt8(end.readUInt8(last) + 1, last);
  return end;
}

export function rangeOfPrefix(prefix: Buffer): { key: Buffer; range_end: Buffer } {
  return { key: prefix.length > 0 ? prefix : OPEN_END, range_end: endOfPrefix(prefix) ?? OPEN_END };
}

/** A key as a request gives it: as text, or in base64. */
export function bytesOfKey(text: string | undefined, base64: string | undefined): Buffer | undefined {
  if (base64 !== undefined) return Buffer.from(base64, 'base64');
  return text === undefined ? undefined : Buffer.from(text);
}

export function sharedLength(a: Buffer, b: Buffer): number {
  const differs = a.findIndex((byte, index) => byte !== b[index]);
  return differs < 0 ? a.length : differs;
}

function escaped(bytes: Buffer): string {
  return bytes.toString('hex').replace(/../g, '\\x$&');
}

/** Text that is safe to store and to print. Characters that could reorder or break a line are escaped too. */
export function displayKey(key: Buffer): string {
  if (isUtf8(key))
    return key.toString().replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, (one) => escaped(Buffer.from(one)));
  return key.toString('latin1').replace(/[^ -~]/g, (one) => escaped(Buffer.from(one, 'latin1')));
}
