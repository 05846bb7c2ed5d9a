import type { ChangePage, Deletion, DeletionList, KeyChange } from '../../api/changes.js';
import { count } from '../../lib/words.js';
import { Api, type ServerOptions } from '../api.js';
import { rethrowInFlagTerms } from '../create-and-follow.js';
import { parseLimit, printList, type ListOutputOptions, type Table } from '../listing.js';
import { apiPathOf, idOf, parseObjectRef } from '../object-ref.js';
import { isDataFormat, printStderr } from '../output.js';
import { sizeOf } from '../tables.js';
import { tinted } from '../text.js';

export interface ChangesOptions extends ServerOptions, ListOutputOptions {
  namespace?: string;
  prefix?: string;
  key?: string;
  base64?: boolean;
  since?: string;
  until?: string;
  fromRevision?: string;
  toRevision?: string;
  deletions?: boolean;
  limit: string;
}

const PAGE_SIZE = 1000;
/** Fewer deletions than this are plain to see in the list. */
const MASS_DELETION = 2;

const FLAGS = {
  '--prefix': 'prefix',
  '--key': 'key',
  '--since': 'since',
  '--until': 'until',
  '--from-revision': 'fromRevision',
  '--to-revision': 'toRevision',
};

const changeTable: Table<KeyChange> = {
  columns: {
    TIME: ({ time, earliestTime }) => (earliestTime ? `before ${time}` : time),
    REVISION: ({ revision }) => revision,
    TYPE: ({ type }) => (type === 'Delete' ? tinted('warning', type) : type),
    VERSION: { wide: ({ version }) => version },
    SIZE: { wide: ({ sizeBytes }) => sizeOf(sizeBytes) },
    KEY: ({ key }) => key,
  },
};

const deletionTable: Table<Deletion> = {
  columns: {
    TIME: ({ time }) => time,
    DELETED: ({ count: keys }) => keys,
    'REVISION BEFORE': ({ fromRevision }) => fromRevision - 1,
    'LAST REVISION': ({ toRevision }) => toRevision,
    PREFIX: ({ prefix }) => prefix,
  },
};

function shellWord(text: string): string {
  return /^[-\w./:=+]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

function describeLargest(
  cluster: string,
  { count: keys, prefix, prefixBase64, time, timeBefore, fromRevision }: Deletion,
): string {
  const flag =
    Buffer.from(prefix).toString('base64') === prefixBase64
      ? `--prefix ${shellWord(prefix)}`
      : `--prefix-base64 ${prefixBase64}`;
  const largest = `The largest deletion took ${count(keys, 'key')}${prefix && ` under ${prefix}`}, from revision ${fromRevision}${time ? ` at ${time}` : ''}.`;
  const point = timeBefore ? `--time ${timeBefore}` : `--revision ${fromRevision - 1}`;
  return `${largest} To see what would come back:\n  etcdhub restore-keys ${cluster} ${flag} ${point} --dry-run`;
}

function printSpan({ since, until, notes }: DeletionList | ChangePage): void {
  printStderr(since ? `From ${since} to ${until}.` : `Up to ${until}.`);
  for (const note of notes) printStderr(note);
}

export async function changes(cluster: string, options: ChangesOptions): Promise<void> {
  const { prefix, key, base64, since, until, fromRevision, toRevision } = options;
  const [maxEntries, api, target] = [
    parseLimit(options.limit),
    new Api(options),
    parseObjectRef('clusters', cluster, options.namespace),
  ];
  const query = {
    ...(base64 ? { prefixBase64: prefix, keyBase64: key } : { prefix, key }),
    since,
    until,
    fromRevision,
    toRevision,
  };
  const get = <Reply>(route: string, more = {}): Promise<Reply> =>
    api
      .call<Reply>('GET', `${apiPathOf(target)}/${route}`, { query: { ...query, ...more } })
      .catch(rethrowInFlagTerms(FLAGS));
  if (options.deletions) {
    const found = await get<DeletionList>('deletions');
    printSpan(found);
    return printList(deletionTable, found.items, options, 'No key was deleted.');
  }
  const items: KeyChange[] = [];
  let page: ChangePage | undefined;
  do {
    const isFirst = !page;
    page = await get<ChangePage>('changes', {
      limit: String(Math.min(PAGE_SIZE, maxEntries - items.length)),
      continue: page?.continue ?? undefined,
    });
    if (isFirst) printSpan(page);
    items.push(...page.items);
  } while (page.continue && items.length < maxEntries);
  await printList(changeTable, items, options, 'No changes found.');
  if (page.continue)
    printStderr(`These are the first ${items.length}. Narrow the times or the prefix, or raise --limit.`);
  if (key !== undefined || isDataFormat(options.output)) return;
  const [largest] = (await get<DeletionList>('deletions')).items;
  if (largest && largest.count >= MASS_DELETION) printStderr(describeLargest(idOf(target), largest));
}
