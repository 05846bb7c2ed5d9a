import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readSync, statfsSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, Failure } from '../../../lib/errors.js';

const CIPHER = 'aes-128-ctr';
const CIPHER_BLOCK_BYTES = 16;
const LARGEST_BLOCK_BYTES = 1024 * 1024;
const SMALLEST_BLOCK_BYTES = 4096;
/** A kubelet evicts pods once a tenth of its disk is left, and other work needs the disk too. */
const [SPARED_SHARE, MOST_SPARED_BYTES, ROOM_CHECK_BYTES] = [0.12, 16 * 2 ** 30, 64 * 2 ** 20];

function counterAt(position: number): Buffer {
  const counter = Buffer.alloc(CIPHER_BLOCK_BYTES);
  counter.writeBigUInt64BE(BigInt(position / CIPHER_BLOCK_BYTES), 8);
  return counter;
}

function noRoom(cause: string | undefined): Failure {
  const remedy = 'Set ETCDHUB_SCRATCH_DIR to a folder with room for twice the database, and the log since its base.';
  return new Failure('NoScratchSpace', `The hub cannot write its temporary file (${cause}). ${remedy}`);
}

function orNoRoom<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw noRoom(codeOf(error));
  }
}

/**
 * A temporary file that is written in order and then read anywhere. It has no name, so a crash leaves nothing behind.
 * Its key is only in memory, so a cluster's data never lies open on the hub's disk. Its calls block the thread.
 */
export class ScratchFile {
  size = 0;
  private readonly descriptor: number;
  private readonly key = randomBytes(16);
  private readonly cipher = createCipheriv(CIPHER, this.key, counterAt(0));
  private readonly unwritten = Buffer.allocUnsafe(LARGEST_BLOCK_BYTES);
  private filled = 0;
  private roomCheckedAt = 0;
  private block: Buffer = Buffer.alloc(0);
  private blockStart = 0;

  constructor(private readonly folder: string) {
    const path = join(folder, `etcdhub-${randomUUID()}`);
    orNoRoom(() => mkdirSync(folder, { recursive: true }));
    this.descriptor = orNoRoom(() => openSync(path, 'wx+', 0o600));
    unlinkSync(path);
  }

  append(bytes: Buffer): void {
    if (this.filled + bytes.length > this.unwritten.length) this.flush();
    if (bytes.length > this.unwritten.length) this.write(bytes);
    else {
      this.unwritten.set(bytes, this.filled);
      this.filled += bytes.length;
    }
    this.size += bytes.length;
  }

  /** Returns fewer bytes at the end of the file. It reads further ahead for as long as the reads come in order. */
  read(position: number, length: number): Buffer {
    const offset = position - this.blockStart;
    if (offset >= 0 && offset + length <= this.block.length) return this.block.subarray(offset, offset + length);
    this.flush();
    const isInOrder = offset >= 0 && offset <= 2 * this.block.length;
    const ahead = isInOrder ? Math.min(2 * this.block.length, LARGEST_BLOCK_BYTES) : SMALLEST_BLOCK_BYTES;
    const lead = position % CIPHER_BLOCK_BYTES;
    const sealed = Buffer.allocUnsafe(Math.max(lead + length, ahead));
    this.blockStart = position - lead;
    const found = readSync(this.descriptor, sealed, 0, sealed.length, this.blockStart);
    this.block = createDecipheriv(CIPHER, this.key, counterAt(this.blockStart)).update(sealed.subarray(0, found));
    return this.block.subarray(lead, lead + length);
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private flush(): void {
    if (this.filled > 0) this.write(this.unwritten.subarray(0, this.filled));
    this.filled = 0;
  }

  private write(bytes: Buffer): void {
    if (this.size - this.roomCheckedAt > ROOM_CHECK_BYTES) {
      this.roomCheckedAt = this.size;
      const { bavail, blocks, bsize } = statfsSync(this.folder);
      if (bavail * bsize < Math.min(SPARED_SHARE * blocks * bsize, MOST_SPARED_BYTES))
        throw noRoom('the disk is nearly full');
    }
    orNoRoom(() => writeFileSync(this.descriptor, this.cipher.update(bytes)));
  }
}
