import { crc32, createInflateRaw } from 'node:zlib';
import { Failure } from '../../lib/errors.js';
import { quote } from '../../lib/words.js';
import type { ArchiveEntry } from './archives.js';

export const ZIP_ENTRY = 'PK\x03\x04';
const [DIRECTORY, DESCRIPTOR] = ['PK\x01\x02', 'PK\x07\x08'];
const [ENCRYPTED, DESCRIPTOR_FOLLOWS] = [1, 8];
const [STORED, DEFLATED] = [0, 8];
/** A descriptor may lack its signature, and its two sizes have 4 or 8 bytes each. */
const DESCRIPTOR_LENGTHS = [12, 16, 20, 24];

class ByteSource {
  private held: Buffer = Buffer.alloc(0);

  constructor(private readonly chunks: AsyncIterator<Buffer>) {}

  /** At least one byte, and at most `most`. */
  async some(most = Infinity): Promise<Buffer> {
    while (this.held.length === 0) {
      const next = await this.chunks.next();
      if (next.done) throw new Error('the archive is cut short');
      this.held = next.value;
    }
    const taken = this.held.subarray(0, most);
    this.held = this.held.subarray(taken.length);
    return taken;
  }

  async exactly(amount: number): Promise<Buffer> {
    const parts: Buffer[] = [];
    for await (const part of this.stream(amount)) parts.push(part);
    return Buffer.concat(parts);
  }

  async *stream(amount: number): AsyncGenerator<Buffer> {
    for (let left = amount; left > 0;) {
      const part = await this.some(left);
      left -= part.length;
      yield part;
    }
  }

  putBack(bytes: Buffer): void {
    this.held = Buffer.concat([bytes, this.held]);
  }
}

/** Only zlib can tell where the compressed bytes end. */
async function* inflated(bytes: ByteSource): AsyncGenerator<Buffer> {
  const inflater = createInflateRaw({ chunkSize: 256 * 1024 });
  const feed = async (): Promise<void> => {
    for (let fed = 0; !inflater.destroyed;) {
      const chunk = await bytes.some();
      await new Promise((written) => inflater.write(chunk, written));
      const unused = (fed += chunk.length) - inflater.bytesWritten;
      if (unused > 0) return bytes.putBack(chunk.subarray(-unused));
    }
  };
  const feeding = feed().catch((error: Error) => inflater.destroy(error));
  yield* inflater as AsyncIterable<Buffer>;
  await feeding;
}

async function checksumInDescriptor(bytes: ByteSource): Promise<number> {
  const ahead = await bytes.exactly(28);
  const hasAt = (offset: number, signature: string): boolean =>
    ahead.toString('latin1', offset, offset + 4) === signature;
  const length = DESCRIPTOR_LENGTHS.find((offset) => hasAt(offset, ZIP_ENTRY) || hasAt(offset, DIRECTORY));
  if (!length) throw new Error('a file in the archive does not end where it should');
  bytes.putBack(ahead.subarray(length));
  return ahead.readUInt32LE(hasAt(0, DESCRIPTOR) ? 4 : 0);
}

async function* contentOf(name: string, header: Buffer, bytes: ByteSource): AsyncGenerator<Buffer> {
  const [flags, method] = [header.readUInt16LE(2), header.readUInt16LE(4)];
  if (flags & ENCRYPTED || (method !== STORED && method !== DEFLATED))
    throw new Failure(
      'Unsuitable',
      `In the archive, ${quote(name)} has a password or an unusual compression. Take the snapshot out of it.`,
    );
  let checksum = 0;
  for await (const chunk of method === DEFLATED ? inflated(bytes) : bytes.stream(header.readUInt32LE(14))) {
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  const expected = flags & DESCRIPTOR_FOLLOWS ? await checksumInDescriptor(bytes) : header.readUInt32LE(10);
  if (checksum !== expected) throw new Error(`${quote(name)} does not match its checksum in the archive`);
}

/**
 * Reads a zip archive from its start, since a store gives no other way. Each entry must be read to its end.
 * The libraries that do this check no checksum, or guess where an entry ends.
 */
export async function* zipEntries(source: AsyncIterable<Buffer>): AsyncGenerator<ArchiveEntry> {
  const chunks = source[Symbol.asyncIterator]();
  const bytes = new ByteSource(chunks);
  try {
    while ((await bytes.exactly(4)).toString('latin1') === ZIP_ENTRY) {
      const header = await bytes.exactly(26);
      const name = (await bytes.exactly(header.readUInt16LE(22))).toString();
      await bytes.exactly(header.readUInt16LE(24));
      yield { name, content: contentOf(name, header, bytes) };
    }
    // The caller hashes the whole object.
    while (!(await chunks.next()).done);
  } finally {
    await chunks.return?.();
  }
}
