const POLYNOMIAL = 0x82f63b78;

/** Eight tables of 256 entries, so that a step takes eight bytes. Node has only the other CRC-32. */
const TABLE = new Int32Array(8 * 256);
for (let byte = 0; byte < 256; byte += 1) {
  let crc = byte;
  for (let bit = 1; bit <= 64; bit += 1) {
    crc = crc & 1 ? (crc >>> 1) ^ POLYNOMIAL : crc >>> 1;
    if (bit % 8 === 0) TABLE[(bit / 8 - 1) * 256 + byte] = crc;
  }
}

function fold(word: number, firstTable: number): number {
  const at = firstTable * 256;
  return (
    (TABLE[at + 768 + (word & 255)] ?? 0) ^
    (TABLE[at + 512 + ((word >>> 8) & 255)] ?? 0) ^
    (TABLE[at + 256 + ((word >>> 16) & 255)] ?? 0) ^
    (TABLE[at + (word >>> 24)] ?? 0)
  );
}

/** Castagnoli's CRC. `earlier` is the result for the bytes before these. */
export function crc32c(bytes: Buffer, earlier = 0): number {
  let [crc, at] = [~earlier, 0];
  for (; at + 8 <= bytes.length; at += 8)
    crc = fold(crc ^ bytes.readInt32LE(at), 4) ^ fold(bytes.readInt32LE(at + 4), 0);
  for (; at < bytes.length; at += 1) crc = (crc >>> 8) ^ (TABLE[(crc ^ (bytes[at] ?? 0)) & 255] ?? 0);
  return ~crc >>> 0;
}
