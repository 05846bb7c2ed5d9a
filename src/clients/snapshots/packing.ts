import { pipeline, type Transform } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { constants, createGunzip, createGzip, createInflate } from 'node:zlib';
import { Failure, messageOf } from '../../lib/errors.js';
import { peek } from '../../lib/streams.js';
import { databaseIn, tarEntries } from './archives.js';
import { damaged } from './damage.js';
import { ZIP_ENTRY, zipEntries } from './zip.js';

export interface Packing {
  compression?: 'none' | 'gzip';
  /** A passphrase, or an age identity. `undefined` means no encryption. */
  key?: string;
}

const AGE_HEADER = 'age-encryption.org/v1\n';
const GZIP_HEADER = '\x1f\x8b';
/** A database starts with a page number of 0, so no first byte of these can be one's. */
const ZLIB_HEADERS = ['x\x01', 'x\x5e', 'x\x9c', 'x\xda'];
const [TAR_MAGIC, TAR_MAGIC_AT] = ['ustar', 257];
const ZLIB_OPTIONS = { chunkSize: 256 * 1024 };
/** Takes 32 MiB. age's default takes 256 MiB and blocks the hub for a second. So a passphrase must be random. */
const SCRYPT_WORK_FACTOR = 15;
const MIN_KEY_LENGTH = 16;

function isIdentity(key: string): boolean {
  return key.startsWith('AGE-SECRET-KEY-');
}

/** A failure of the source reaches whoever reads the result. */
function piped(source: AsyncIterable<Buffer>, transform: Transform): AsyncIterable<Buffer> {
  return pipeline(source, transform, () => undefined);
}

function asWebStream(source: AsyncIterable<Buffer>): globalThis.ReadableStream<Uint8Array> {
  return ReadableStream.from(source) as globalThis.ReadableStream<Uint8Array>;
}

async function* asBuffers(stream: globalThis.ReadableStream<Uint8Array>): AsyncGenerator<Buffer> {
  for await (const chunk of stream as ReadableStream<Uint8Array>)
    yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
}

async function* encrypt(source: AsyncIterable<Buffer>, key: string): AsyncGenerator<Buffer> {
  if (key.length < MIN_KEY_LENGTH) {
    const message = `A passphrase needs ${MIN_KEY_LENGTH} characters or more. Make one with: openssl rand -hex 32`;
    throw new Failure('BadEncryptionKey', message);
  }
  const { Encrypter, identityToRecipient } = await import('age-encryption');
  const encrypter = new Encrypter();
  encrypter.setScryptWorkFactor(SCRYPT_WORK_FACTOR);
  try {
    if (isIdentity(key)) encrypter.addRecipient(await identityToRecipient(key));
    else encrypter.setPassphrase(key);
  } catch {
    // The library's message quotes the key.
    throw new Failure('BadEncryptionKey', 'The encryption key starts like an age identity, and is not a valid one.');
  }
  yield* asBuffers(await encrypter.encrypt(asWebStream(source)));
}

async function* decrypt(source: AsyncIterable<Buffer>, keys: string[]): AsyncGenerator<Buffer> {
  if (keys.length === 0)
    throw new Failure('KeyMissing', 'The object is encrypted. Name the Secret that holds its key.');
  const decrypter = new (await import('age-encryption')).Decrypter();
  let opened: globalThis.ReadableStream<Uint8Array>;
  try {
    for (const key of keys) {
      if (isIdentity(key)) decrypter.addIdentity(key);
      else decrypter.addPassphrase(key);
    }
    opened = await decrypter.decrypt(asWebStream(source));
  } catch {
    throw new Failure('WrongKey', 'The encryption key does not open the object. Use the key that it was made with.');
  }
  yield* asBuffers(opened);
}

/** Compresses, then encrypts. `age -d | gunzip` undoes it. */
export function pack(snapshot: AsyncIterable<Buffer>, { compression, key }: Packing): AsyncIterable<Buffer> {
  const compressed =
    compression === 'gzip' ? piped(snapshot, createGzip({ ...ZLIB_OPTIONS, level: constants.Z_BEST_SPEED })) : snapshot;
  return key ? encrypt(compressed, key) : compressed;
}

async function decompressed(source: AsyncIterable<Buffer>): Promise<AsyncIterable<Buffer>> {
  const { start, all } = await peek(source, GZIP_HEADER.length);
  if (start === GZIP_HEADER) return piped(all, createGunzip(ZLIB_OPTIONS));
  return ZLIB_HEADERS.includes(start) ? piped(all, createInflate(ZLIB_OPTIONS)) : all;
}

async function* unarchived(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { start, all } = await peek(source, TAR_MAGIC_AT + TAR_MAGIC.length);
  if (start.startsWith(ZIP_ENTRY)) yield* databaseIn(zipEntries(all));
  else yield* start.startsWith(TAR_MAGIC, TAR_MAGIC_AT) ? databaseIn(tarEntries(all)) : all;
}

/** Undoes whatever packing the object's first bytes show, with any of the keys. */
export async function* unpack(object: AsyncIterable<Buffer>, ...given: (string | undefined)[]): AsyncGenerator<Buffer> {
  const keys = given.filter((key) => key !== undefined);
  let readFailure: Error | undefined;
  async function* watched(): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of object) yield chunk;
    } catch (error) {
      throw (readFailure = error as Error);
    }
  }
  try {
    const outer = await peek(watched(), AGE_HEADER.length);
    yield* unarchived(await decompressed(outer.start === AGE_HEADER ? decrypt(outer.all, keys) : outer.all));
  } catch (error) {
    // A store that fails says nothing about the object.
    throw readFailure ?? (error instanceof Failure ? error : damaged(`it cannot be unpacked (${messageOf(error)}).`));
  }
}
