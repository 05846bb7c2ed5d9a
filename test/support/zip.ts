import { crc32, deflateRawSync } from 'node:zlib';

/** Little-endian numbers of 32 bits. */
function words(...numbers: number[]): Buffer {
  return Buffer.from(Uint32Array.from(numbers).buffer);
}

/** A zip archive as Go writes it, and so k3s and RKE: each file's sizes come only after its content. */
export function zipOf(files: Record<string, Buffer>): Buffer {
  const [DESCRIPTOR_FOLLOWS, DEFLATED] = [8 << 16, 8];
  const entries: Buffer[] = [];
  const directory: Buffer[] = [];
  for (const [path, content] of Object.entries(files)) {
    const [name, packed] = [Buffer.from(path), deflateRawSync(content)];
    const sizes = words(crc32(content), packed.length, content.length);
    const common = Buffer.concat([words(20 | DESCRIPTOR_FOLLOWS, DEFLATED), Buffer.alloc(2)]);
    const offset = words(Buffer.concat(entries).length);
    directory.push(
      words(0x02014b50),
      Buffer.from([20, 0]),
      common,
      sizes,
      words(name.length),
      Buffer.alloc(10),
      offset,
      name,
    );
    entries.push(
      words(0x04034b50),
      common,
      Buffer.alloc(12),
      words(name.length),
      name,
      packed,
      words(0x08074b50),
      sizes,
    );
  }
  const [body, listing, amount] = [Buffer.concat(entries), Buffer.concat(directory), Object.keys(files).length];
  return Buffer.concat([
    body,
    listing,
    words(0x06054b50, 0, amount | (amount << 16), listing.length, body.length),
    Buffer.alloc(2),
  ]);
}
