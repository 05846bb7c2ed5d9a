/** Keys are bytes. Here each is a string with one character for each byte, as `atob` gives. */
export function bytesOf(base64: string): string {
  try {
    return atob(base64);
  } catch {
    return '';
  }
}

export function encodeText(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('');
}

export function decodeText(bytes: string): string {
  return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}

/** A key of printable ASCII is asked for as text, so that the audit log can be read. */
function isPlain(bytes: string): boolean {
  return /^[ -~]*$/.test(bytes);
}

/** A prefix as a request names it: as text if a one-line input can hold it exactly. */
export function prefixFieldOf(bytes: string): { prefix: string } | { prefixBase64: string } {
  const text = decodeText(bytes);
  return encodeText(text) === bytes && !/\p{C}/u.test(text) ? { prefix: text } : { prefixBase64: btoa(bytes) };
}

export function keyFieldOf(keyBase64: string): { key: string } | { keyBase64: string } {
  const bytes = bytesOf(keyBase64);
  return bytes && isPlain(bytes) ? { key: bytes } : { keyBase64 };
}

/** The last part of a path, with its closing slash if it has one. */
export function lastPartOf(path: string): string {
  return path.length < 2 ? path : path.slice(path.lastIndexOf('/', path.length - 2) + 1);
}

/** Each prefix of a path that ends in a slash, and then the whole path. */
export function ancestorsOf(path: string): string[] {
  const ends = Array.from(path.matchAll(/\//g), ({ index }) => index + 1);
  return [...new Set([...ends, path.length])].filter(Boolean).map((end) => path.slice(0, end));
}

/** Splits text so that every second part is a character which takes no room, or moves the text around it. */
export function splitAtUnseen(text: string): string[] {
  return text.split(/([^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}])/u);
}

export function hexDump(bytes: string): string {
  const lines: string[] = [];
  for (let offset = 0; offset < bytes.length; offset += 16) {
    const line = bytes.slice(offset, offset + 16);
    const hex = Array.from(line, (byte) => byte.charCodeAt(0).toString(16).padStart(2, '0')).join(' ');
    lines.push(`${offset.toString(16).padStart(6, '0')}  ${hex.padEnd(47)}  ${line.replace(/[^ -~]/g, '.')}`);
  }
  return lines.join('\n');
}
