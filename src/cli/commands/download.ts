import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { EtcdBackup } from '../../api/backup.js';
import { SnapshotVerifier } from '../../clients/snapshots/snapshot-verifier.js';
import { codeOf, messageOf } from '../../lib/errors.js';
import { counted } from '../../lib/streams.js';
import { pause } from '../../lib/time.js';
import { formatBytes } from '../../lib/words.js';
import { Api, type ServerOptions } from '../api.js';
import { rethrowInFlagTerms } from '../create-and-follow.js';
import { CommandError, usageError } from '../exit.js';
import { apiPathOf, parseObjectRef } from '../object-ref.js';
import { printStderr } from '../output.js';
import { namesLogPoint, pointFlagPaths, pointQuery, type PointOptions } from '../point-options.js';
import { ProgressLine } from '../progress.js';
import { accessOf, isUrl, storedBackupsPath, storeQuery, type StoreOptions } from '../store-options.js';

export interface DownloadOptions extends ServerOptions, StoreOptions, PointOptions {
  namespace?: string;
  output?: string;
  force?: boolean;
}

const REDRAW_MS = 100;
const IDLE_TIMEOUT_MS = 300_000;
const BROKEN_OFF = ['ECONNRESET', 'ERR_STREAM_PREMATURE_CLOSE'];
/** The hub breaks the connection first, and flags a damaged backup just afterwards. */
const FLAG_DELAY_MS = 500;

function defaultFile(source: string): string {
  return `${source.slice(source.lastIndexOf('/') + 1).replace(/(\.db)?(\.gz)?(\.age)?$/, '')}.db`;
}

/** The file appears only once it is whole. */
async function save(snapshot: AsyncIterable<Buffer>, file: string): Promise<void> {
  if (file === '-') return pipeline(snapshot, process.stdout, { end: false });
  const draft = `${file}.${process.pid}.partial`;
  const interrupt = (signal: NodeJS.Signals): void =>
    void rm(draft, { force: true }).finally(() => process.kill(process.pid, signal));
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    await pipeline(snapshot, createWriteStream(draft, { mode: 0o600, flush: true }));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

async function causeOfBreak(api: Api, path: string | undefined): Promise<string> {
  await pause(FLAG_DELAY_MS);
  const backup = path ? await api.call<EtcdBackup>('GET', path).catch(() => undefined) : undefined;
  const { flag } = backup?.status ?? {};
  return flag?.reason === 'Damaged'
    ? flag.message
    : "The download broke off, as it does when the object is damaged. The hub's log has the cause.";
}

/** `source` is a backup's name, an object's URL, or with a point a cluster's name. */
export async function download(source: string, named: string | undefined, options: DownloadOptions): Promise<void> {
  const file = named ?? options.output ?? defaultFile(source);
  if (file === '-' && process.stdout.isTTY) throw usageError('A snapshot is not text. Redirect it, or name a file.');
  if (file !== '-' && !options.force && existsSync(file))
    throw new CommandError(`${file} exists. Name another file, or add --force.`);
  if (!isUrl(source) && Object.values(accessOf(options)).some((value) => value !== undefined))
    throw usageError('A backup is read with its own Secrets and endpoint. To use others, give its URL.');
  const api = new Api(options);
  const isOfLog = namesLogPoint(options);
  const objectPath =
    isUrl(source) && !isOfLog
      ? undefined
      : apiPathOf(parseObjectRef(isOfLog ? 'clusters' : 'backups', source, options.namespace));
  const path = `${objectPath ?? storedBackupsPath(options.namespace)}/snapshot`;
  const query = objectPath ? pointQuery(options) : storeQuery(source, options);
  const response = await api.open(path, query, IDLE_TIMEOUT_MS).catch(rethrowInFlagTerms(pointFlagPaths()));
  const {
    'etcdhub-revision': revision,
    'etcdhub-time': time,
    'etcdhub-warning': warning = '',
  } = response.headers as Record<string, string>;
  if (isOfLog) printStderr(`As of revision ${revision}, at ${time}. ${decodeURI(warning)}`.trim());

  const totalBytes = Number(response.headers['content-length']) || undefined;
  const line = new ProgressLine(source);
  let drawnAt = Date.now();
  const report = (doneBytes: number): void => {
    if (Date.now() - drawnAt < REDRAW_MS) return;
    drawnAt = Date.now();
    line.draw({ stage: 'Downloading', doneBytes, totalBytes });
  };
  const inspection = new SnapshotVerifier();
  try {
    await save(inspection.through(counted(response, report)), file);
  } catch (error) {
    const cause = BROKEN_OFF.includes(codeOf(error) ?? '')
      ? await causeOfBreak(api, isOfLog ? undefined : objectPath)
      : (error as NodeJS.ErrnoException).syscall
        ? `Cannot write ${file}: ${codeOf(error)}.`
        : messageOf(error);
    throw new CommandError(`${cause}${file === '-' ? '' : ' Nothing was saved.'}`);
  } finally {
    response.destroy();
    line.clear();
  }
  const size = formatBytes(inspection.sizeBytes);
  printStderr(`Saved ${file === '-' ? 'the snapshot' : file}: ${size}, and its SHA-256 matches.`);
}
