import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isUtf8 } from 'node:buffer';
import { malformed } from './input-limits.js';

/** Decodes a user's file as UTF-8, or as its byte order mark says. Throws a refusal if it is not text. */
export function decodeText(bytes: Uint8Array): string {
  const text = legacyHookDecode(bytes);
  // The decoder puts U+FFFD in the place of what it cannot read. UTF-16 that lacks its mark is full of NULs.
  if (text.includes('\0') || (text.includes('\uFFFD') && !isUtf8(bytes)))
    throw malformed({ message: 'The input is not valid UTF-8 text. Save it as UTF-8.' });
  return text;
}
