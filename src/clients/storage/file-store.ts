import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { link, mkdir, open, readdir, realpath, rename, rm, stat, type FileHandle } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { Readable } from 'node:stream';
import { codeOf, Failure, ignoreAbsence, isAbsence } from '../../lib/errors.js';
import { checkFence } from '../../lib/fence.js';
import { writeInParts } from '../../lib/streams.js';
import { objectExists, objectMissing, type DraftObject, type ObjectStore } from './object-store.js';

const CHUNK_BYTES = 1024 * 1024;
const CHUNKS_PER_FLUSH = 32;

/** Words an error by the URL: users need not know where the folder is. */
function explain(error: unknown, key: string): unknown {
  const code = codeOf(error) ?? '';
  if (error instanceof Failure || !/^E[A-Z]+$/.test(code)) return error;
  if (code === 'ENOSPC' || code === 'EDQUOT')
    return new Failure('DiskFull', `There is no space left for file:///${key}. Free some in the hub's backup folder.`);
  const cause = `The hub cannot use file:///${key} (${code})`;
  if (/^E(ACCES|PERM|ROFS)$/.test(code))
    return new Failure('AccessDenied', `${cause}. Let it write to its backup folder, or set ETCDHUB_BACKUP_DIR.`);
  if (/^E(EXIST|NOTDIR|ISDIR)$/.test(code))
    return new Failure('BadPath', `${cause}. A file is where a folder must be, or a folder where a file must be.`);
  return new Error(cause);
}

/** Flushes while it writes, so that the last sync has little left. Only the file's own errors go to `fail`. */
async function writeDurably(
  file: FileHandle,
  content: AsyncIterable<Buffer>,
  fail: (error: unknown) => never,
): Promise<void> {
  let chunks = 0;
  let flushing = Promise.resolve();
  await writeInParts(content, CHUNK_BYTES, async (part) => {
    await file.writeFile(part).catch(fail);
    if ((chunks += 1) % CHUNKS_PER_FLUSH !== 0) return;
    await flushing;
    flushing = file.datasync().catch(fail);
    // Linux reports a failed flush only once, so each flush is awaited: at the next flush, or at the end.
    flushing.catch(() => undefined);
  });
  await flushing;
  await file.sync().catch(fail);
}

/** The backup folder. */
export class FileStore implements ObjectStore {
  constructor(private readonly folder: string) {}

  async sizeOf(key: string): Promise<number | undefined> {
    return (await this.withPath(key, (path) => stat(path).catch(ignoreAbsence)))?.size;
  }

  async *read(key: string, signal: AbortSignal): AsyncGenerator<Buffer> {
    try {
      yield* createReadStream(await this.pathOf(key), { highWaterMark: CHUNK_BYTES / 4, signal });
    } catch (error) {
      throw isAbsence(error) ? objectMissing(`file:///${key}`) : explain(error, key);
    }
  }

  async begin(key: string, writer: string): Promise<DraftObject> {
    await this.withPath(key, (path) => mkdir(dirname(path), { recursive: true, mode: 0o700 }));
    const id = `.${writer}.partial`;
    return {
      id,
      write: async (content) => {
        const file = await this.withPath(key, (path) => open(join(dirname(path), id), 'w', 0o600));
        const explained = (error: unknown): never => {
          throw explain(error, key);
        };
        await writeDurably(file, content, explained).finally(() => file.close());
      },
      commit: () => this.withPath(key, (path) => this.publish(join(dirname(path), id), path, key)),
    };
  }

  async create(key: string, content: Buffer): Promise<void> {
    const draft = await this.begin(key, randomUUID());
    try {
      await draft.write(Readable.from([content]));
      await draft.commit();
    } finally {
      await this.discard(key, draft.id);
    }
  }

  discard(key: string, draftId: string): Promise<void> {
    return this.withPath(key, (path) => rm(join(dirname(path), draftId)).catch(ignoreAbsence));
  }

  async remove(key: string): Promise<undefined> {
    await this.withPath(key, (path) => rm(path).catch(ignoreAbsence));
  }

  /** What blocks a new file: a file at its path or in the place of one of its folders, or a folder at its path. */
  async obstacleTo(key: string): Promise<{ key: string; isFolder: boolean } | undefined> {
    const names = key.split('/');
    for (let depth = 1; depth <= names.length; depth += 1) {
      const part = names.slice(0, depth).join('/');
      const found = await this.withPath(part, (path) => stat(path).catch(ignoreAbsence));
      if (!found) break;
      if (!found.isDirectory() || part === key) return { key: part, isFolder: found.isDirectory() };
    }
    return undefined;
  }

  list(prefix: string, after: string): AsyncIterable<string> {
    return this.walk(prefix.slice(0, prefix.lastIndexOf('/') + 1), prefix, after);
  }

  close(): void {
    // No file is held open.
  }

  private async *walk(folder: string, prefix: string, after: string): AsyncGenerator<string> {
    const entries = await this.withPath(folder, (path) => readdir(path, { withFileTypes: true }).catch(ignoreAbsence));
    const keys = (entries ?? [])
      .filter((entry) => entry.isDirectory() || entry.isFile())
      .map((entry) => folder + entry.name + (entry.isDirectory() ? '/' : ''));
    for (const key of keys.filter((one) => one.startsWith(prefix)).sort()) {
      if (key.endsWith('/') && (key > after || after.startsWith(key))) yield* this.walk(key, prefix, after);
      if (!key.endsWith('/') && key > after) yield key;
    }
  }

  /** A link fails if the name is taken, which a rename would not. */
  private async publish(draft: string, path: string, key: string): Promise<void> {
    try {
      await link(draft, path);
      await rm(draft);
    } catch (error) {
      if (await stat(path).catch(ignoreAbsence)) throw objectExists(`file:///${key}`);
      // Some network file systems have no links.
      if (!/^E(PERM|NOTSUP|OPNOTSUPP|NOSYS)$/.test(codeOf(error) ?? '')) throw error;
      await rename(draft, path);
    }
    const folder = await open(dirname(path), 'r');
    await folder.sync().finally(() => folder.close());
  }

  private async withPath<T>(key: string, use: (path: string) => Promise<T>): Promise<T> {
    try {
      const path = await this.pathOf(key);
      checkFence();
      return await use(path);
    } catch (error) {
      throw explain(error, key);
    }
  }

  /** Whatever part of the path exists must lead, through any symbolic link, to a place inside the folder. */
  private async pathOf(key: string): Promise<string> {
    const root = await realpath(this.folder).catch(ignoreAbsence);
    const path = join(root ?? this.folder, key);
    let real: string | undefined;
    for (let part = path; root && !real; part = dirname(part)) real = await realpath(part).catch(ignoreAbsence);
    if (root && !join(real ?? '', sep).startsWith(join(root, sep)))
      throw new Failure('BadPath', `file:///${key} leads out of the backup folder. Choose another path.`);
    return path;
  }
}
