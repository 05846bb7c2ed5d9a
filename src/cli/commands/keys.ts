import type { KeyEntry, KeyPage, KeyValue } from '../../resources/keys.js';
import { formatBytes } from '../../support/words.js';
import { Api, type ServerOptions } from '../api.js';
import { CommandError, usageError } from '../exit.js';
import { formatTable, printData, printList, remark, type OutputFormat } from '../output.js';
import { parseName, pathOf } from '../targets.js';

export interface KeyOptions extends ServerOptions {
  namespace?: string;
  base64?: boolean;
  flat?: boolean;
  limit?: string;
  reveal?: boolean;
  raw?: boolean;
  output: OutputFormat;
}

const PAGE_SIZE = 1000;
const STALE = 'warning: the cluster has no quorum, so this is what one member holds.';

function keysPath(cluster: string, { namespace }: KeyOptions): string {
  return `${pathOf({ plural: 'clusters', ...parseName(cluster, namespace) })}/keys`;
}

function keyTable(entries: KeyEntry[]): string {
  return formatTable([
    ['KEYS', 'REVISION', 'NAME'],
    ...entries.map(({ key, count, modRevision }) => [count, modRevision, key]),
  ]);
}

export async function listKeys(cluster: string, prefix: string | undefined, options: KeyOptions): Promise<void> {
  if (!/^\d+$/.test(options.limit ?? '')) throw usageError('--limit must be a whole number, or 0 for all.');
  const [api, most] = [new Api(options), Number(options.limit) || Infinity];
  const query = { [options.base64 ? 'prefixBase64' : 'prefix']: prefix, flat: options.flat };
  const entries: KeyEntry[] = [];
  let page: KeyPage | undefined;
  do {
    const paging = { limit: String(Math.min(PAGE_SIZE, most - entries.length)), continue: page?.continue ?? undefined };
    page = await api.call<KeyPage>('GET', keysPath(cluster, options), { query: { ...query, ...paging } });
    entries.push(...page.items);
  } while (page.continue && entries.length < most);
  if (page.stale) remark(STALE);
  await printList(options.output, entries, keyTable, 'keys');
  if (page.continue) remark(`These are the first ${entries.length}. Narrow the prefix, or raise --limit.`);
}

function printValue({ format, yaml, text, kind, sizeBytes, encryption, hidden, note }: KeyValue): void {
  const shown = format === 'text' ? text : yaml;
  if (shown !== undefined) {
    // A terminal must not be steered by a value. A pipe gets it as it is.
    const safe = process.stdout.isTTY ? shown.replace(/[^\P{Cc}\n\t]/gu, ' ') : shown;
    process.stdout.write(safe.endsWith('\n') ? safe : `${safe}\n`);
  } else {
    const what = encryption
      ? `Encrypted with ${encryption.provider}, under the key ${encryption.keyName}`
      : (kind ?? 'Binary');
    remark(`${what}, ${formatBytes(sizeBytes)}. --raw writes the bytes.`);
  }
  if (note) remark(note);
  if (hidden) remark("The Secret's values are hidden. --reveal shows them.");
}

export async function showKey(cluster: string, key: string, options: KeyOptions): Promise<void> {
  if (!key) throw usageError('A key cannot be empty.');
  const query = { [options.base64 ? 'keyBase64' : 'key']: key, reveal: options.reveal };
  const {
    items: [entry],
    stale,
  } = await new Api(options).call<KeyPage>('GET', keysPath(cluster, options), { query });
  if (!entry?.value) throw new CommandError('The hub gave no value.');
  if (stale) remark(STALE);
  if (options.output !== 'table') await printData(options.output, entry);
  else if (!options.raw) printValue(entry.value);
  else if (entry.value.base64 === undefined) throw new CommandError('It is a Secret. Add --reveal.');
  else process.stdout.write(Buffer.from(entry.value.base64, 'base64'));
}
