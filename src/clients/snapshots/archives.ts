import { pipeline, type Writable } from 'node:stream';
import { Failure } from '../../lib/errors.js';
import { drain, peek } from '../../lib/streams.js';
import { listOf, quote } from '../../lib/words.js';
import { BBOLT_MAGIC } from './bbolt/pages.js';

const MAGIC_END = 20;
const MAX_ENTRIES = 100_000;

export interface ArchiveEntry {
  name: string;
  content: AsyncIterable<Buffer>;
}

export async function* tarEntries(source: AsyncIterable<Buffer>): AsyncGenerator<ArchiveEntry> {
  const parser = (await import('tar-stream')).extract();
  // A failure of the source reaches whoever reads the entries.
  pipeline(source, parser as unknown as Writable, () => undefined);
  for await (const entry of parser) yield { name: entry.header.name, content: entry as AsyncIterable<Buffer> };
}

/** The content of an archive's one etcd database. It ends only once the rest has shown that there is no other. */
export async function* databaseIn(entries: AsyncIterable<ArchiveEntry>): AsyncGenerator<Buffer> {
  const names: string[] = [];
  let database: string | undefined;
  for await (const { name, content } of entries) {
    if (names.push(name.slice(0, 200)) > MAX_ENTRIES)
      throw new Failure('Unsuitable', `The archive has over ${MAX_ENTRIES} entries. Take the snapshot out of it.`);
    const { start, all } = await peek(content, MAGIC_END);
    if (start.length < MAGIC_END || Buffer.from(start, 'latin1').readUInt32LE(MAGIC_END - 4) !== BBOLT_MAGIC) {
      await drain(all);
      continue;
    }
    if (database)
      throw new Failure(
        'Unsuitable',
        `The archive has two databases, ${quote(database)} and ${quote(name)}. Take out the one that is meant.`,
      );
    database = name;
    yield* all;
  }
  if (!database)
    throw new Failure('Unsuitable', `The archive holds no etcd database. It has: ${listOf(names.map(quote), 5)}.`);
}
