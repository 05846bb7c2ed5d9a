import { UNSEEN_CHARACTERS, type KeyEntry, type KeyPage, type KeyValue } from '../../api/keys.js';
import { formatBytes } from '../../lib/words.js';
import { Api, type RequestQuery, type ServerOptions } from '../api.js';
import { rethrowInFlagTerms } from '../create-and-follow.js';
import { CommandError, usageError } from '../exit.js';
import { noneFound, parseLimit, printList, type ListOutputOptions, type NamedTable } from '../listing.js';
import { apiPathOf, parseObjectRef } from '../object-ref.js';
import { printData, printStderr, type OutputFormat } from '../output.js';
import { pointFlagPaths, pointQuery, type PointOptions } from '../point-options.js';

interface KeysOptions extends ServerOptions, PointOptions {
  namespace?: string;
  base64?: boolean;
}

type ListKeysOptions = KeysOptions & ListOutputOptions & { flat?: boolean; limit: string };
type ShowKeyOptions = KeysOptions & { reveal?: boolean; raw?: boolean; output: OutputFormat };

const CONTROLS = /[^\P{Cc}\n\t]/gu;
const PAGE_SIZE = 1000;
const STALE = 'warning: the cluster has no quorum, so this is what one member holds.';

function readPage(api: Api, cluster: string, options: KeysOptions, query: RequestQuery): Promise<KeyPage> {
  const path = `${apiPathOf(parseObjectRef('clusters', cluster, options.namespace))}/keys`;
  return api
    .call<KeyPage>('GET', path, { query: { ...pointQuery(options), ...query } })
    .catch(rethrowInFlagTerms(pointFlagPaths()));
}

function printPoint({ revision, time, notes }: KeyPage): void {
  if (notes) printStderr([`As of revision ${revision}${time ? `, at ${time}` : ''}.`, ...notes].join(' '));
}

const keyTable: NamedTable<KeyEntry> = {
  nameOf: ({ key }) => key,
  columns: {
    KEYS: ({ count }) => count,
    REVISION: ({ modRevision }) => modRevision,
    CREATED: { wide: ({ createRevision }) => createRevision },
    VERSION: { wide: ({ version }) => version },
    NAME: ({ key }) => key,
  },
};

export async function listKeys(cluster: string, prefix: string | undefined, options: ListKeysOptions): Promise<void> {
  if (options.time && prefix === 'ago') throw usageError(`Put the time in quotes: --time '${options.time} ago'`);
  const [maxEntries, api] = [parseLimit(options.limit), new Api(options)];
  const query = { [options.base64 ? 'prefixBase64' : 'prefix']: prefix, flat: options.flat };
  const entries: KeyEntry[] = [];
  let page: KeyPage | undefined;
  let isStale = false;
  do {
    const limit = String(Math.min(PAGE_SIZE, maxEntries - entries.length));
    const paging = { limit, continue: page?.continue ?? undefined };
    // Each page is of the first one's point, which "20m ago" would not stay at.
    const point: RequestQuery = page?.time && options.time ? { time: page.time } : {};
    page = await readPage(api, cluster, options, { ...query, ...paging, ...point });
    entries.push(...page.items);
    isStale ||= page.stale;
  } while (page.continue && entries.length < maxEntries);
  if (isStale) printStderr(STALE);
  printPoint(page);
  await printList(keyTable, entries, options, noneFound('keys'));
  if (page.continue) printStderr(`These are the first ${entries.length}. Narrow the prefix, or raise --limit.`);
}

function escapedCharacter(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

function printValue({ format, yaml, text, kind, sizeBytes, encryption, hidden, note }: KeyValue): void {
  const shown = format === 'binary' || format === 'encrypted' ? undefined : (yaml ?? text);
  if (shown !== undefined) {
    // A value must not send control sequences to a terminal. A pipe gets the value unchanged.
    const safe = process.stdout.isTTY ? shown.replace(UNSEEN_CHARACTERS, escapedCharacter) : shown;
    process.stdout.write(safe.endsWith('\n') ? safe : `${safe}\n`);
    if (safe !== shown)
      printStderr('Characters that a terminal would not show are written as \\u{…}. --raw writes the bytes.');
  } else {
    const what = encryption
      ? `Encrypted with ${encryption.provider}, under the key ${encryption.keyName}`
      : (kind ?? 'Binary');
    printStderr(`${what}, ${formatBytes(sizeBytes)}. --raw writes the bytes.`);
  }
  if (note) printStderr(note);
  if (hidden) printStderr("The Secret's values are hidden. --reveal shows them.");
}

function printBytes(bytes: Buffer): void {
  if (process.stdout.isTTY && bytes.toString().search(CONTROLS) >= 0)
    throw usageError('The value has control characters. Redirect --raw to a file or a pipe.');
  process.stdout.write(bytes);
}

export async function showKey(cluster: string, key: string, options: ShowKeyOptions): Promise<void> {
  if (!key) throw usageError('A key cannot be empty.');
  const query = { [options.base64 ? 'keyBase64' : 'key']: key, reveal: options.reveal };
  const page = await readPage(new Api(options), cluster, options, query);
  const [entry] = page.items;
  if (!entry?.value) throw new CommandError('The hub gave no value.');
  if (page.stale) printStderr(STALE);
  printPoint(page);
  if (options.output !== 'table') await printData(options.output, entry);
  else if (!options.raw) printValue(entry.value);
  else if (entry.value.base64 === undefined) throw new CommandError('It is a Secret. Add --reveal.');
  else printBytes(Buffer.from(entry.value.base64, 'base64'));
}
