import type { IKeyValue, IRangeRequest, IRangeResponse } from 'etcd3';
import pLimit from 'p-limit';
import { endOfPrefix, OPEN_END, rangeOfPrefix } from './key-bytes.js';
import { KeyWindow, type KeyCursor } from './key-window.js';
import type { EtcdCaller } from './member-client.js';

interface Group {
  key: Buffer;
  count: number;
}

export type KeyTreeEntry = Group | (IKeyValue & { count?: undefined });

export interface TreeRequest {
  prefix: Buffer;
  /** The group that a key belongs to, which must be a prefix of the key. `undefined` for a key that stands alone. */
  groupOf: (key: Buffer) => Buffer | undefined;
  limit: number;
  /** A page that takes longer ends early. */
  budgetMs: number;
  cursor?: KeyCursor;
  /** Read what the member has, without asking a quorum. */
  local?: boolean;
}

export interface TreePage {
  branches: KeyTreeEntry[];
  next?: KeyCursor;
  revision: number;
  total?: number;
}

const CALL_TIMEOUT_MS = 15_000;
/** Before 3.7, etcd reads the value of each key that it lists, and then drops it. */
const SMALLEST_BATCH = 16;
const LARGEST_BATCH = 512;
const COUNTS_AT_ONCE = 4;

export function upToDelimiter(prefix: Buffer, delimiter: Buffer): TreeRequest['groupOf'] {
  return (key) => {
    const at = delimiter.length > 0 ? key.indexOf(delimiter, prefix.length) : -1;
    return at < 0 ? undefined : key.subarray(0, at + delimiter.length);
  };
}

function groupKeys(keys: IKeyValue[], groupOf: TreeRequest['groupOf']): KeyTreeEntry[] {
  const branches: KeyTreeEntry[] = [];
  for (const stored of keys) {
    const [group, last] = [groupOf(stored.key), branches.at(-1)];
    if (!group) branches.push(stored);
    else if (last?.count !== undefined && last.key.equals(group)) last.count += 1;
    else branches.push({ key: group, count: 1 });
  }
  return branches;
}

function keyAfter({ key, count }: KeyTreeEntry): Buffer | undefined {
  return count === undefined ? Buffer.concat([key, OPEN_END]) : endOfPrefix(key);
}

/** Lists one level of the keys at one revision, skipping over each group and reading no value. */
export async function listTree(member: EtcdCaller, request: TreeRequest): Promise<TreePage> {
  const { prefix, limit, local = false } = request;
  const page: TreePage = { branches: [], revision: 0 };
  const read = (range: IRangeRequest): Promise<IRangeResponse> => {
    const serializable = local || page.revision > 0;
    return member.call('KV/Range', { ...range, revision: page.revision, serializable }, CALL_TIMEOUT_MS);
  };
  const counting = pLimit(COUNTS_AT_ONCE);
  const recount = async (group: Group): Promise<void> => {
    group.count = Number((await counting(() => read({ ...rangeOfPrefix(group.key), count_only: true }))).count);
  };
  const counts: Promise<void>[] = [];
  const window = new KeyWindow(prefix, request.cursor ?? { from: prefix, depth: prefix.length });
  const endAt = Date.now() + request.budgetMs;
  let batch = SMALLEST_BATCH;
  let firstPartialGroup: Group | undefined;

  while (window.cursor && page.branches.length < limit && (page.revision === 0 || Date.now() < endAt)) {
    const { from, depth } = window.cursor;
    const end = endOfPrefix(from.subarray(0, depth));
    const range = { key: from.length > 0 ? from : OPEN_END, range_end: end ?? OPEN_END };
    const { header, kvs, more, count } = await read({ ...range, limit: batch, keys_only: true });
    if (page.revision === 0 && !request.cursor) page.total = Number(count);
    page.revision ||= Number(header.revision);

    const found = groupKeys(kvs, request.groupOf);
    const taken = found.slice(0, limit - page.branches.length);
    const last = taken.at(-1);
    page.branches.push(...taken);
    // The last group may go on past this read.
    if (more && last?.count !== undefined && last === found.at(-1)) {
      if (firstPartialGroup) counts.push(recount(last));
      counts.at(-1)?.catch(() => undefined);
      firstPartialGroup ??= last;
    }
    if (last && (more || taken.length < found.length))
      window.narrow(keyAfter(last), last.key, taken.at(-2)?.key, Number(count));
    else window.pass(end, Number(count));
    if (kvs.length > 0) batch = more && found.length === 1 ? SMALLEST_BATCH : Math.min(batch * 4, LARGEST_BATCH);
  }

  await Promise.all(counts);
  // A page that has every entry gets one count by subtraction, which saves a walk where one folder holds most keys.
  if (firstPartialGroup && page.total !== undefined && !window.cursor)
    firstPartialGroup.count += page.branches.reduce((rest, { count = 1 }) => rest - count, page.total);
  else if (firstPartialGroup) await recount(firstPartialGroup);
  return { ...page, next: window.cursor };
}

/** Each key under a prefix, in order and without its value. With `after`, only the keys that follow that one. */
export async function* everyKeyOf(
  keys: EtcdCaller,
  { prefix = Buffer.alloc(0), after }: { prefix?: Buffer; after?: Buffer } = {},
): AsyncGenerator<IKeyValue, undefined> {
  let cursor: KeyCursor | undefined = after && { from: Buffer.concat([after, Buffer.of(0)]), depth: prefix.length };
  do {
    const page = await listTree(keys, { prefix, groupOf: () => undefined, cursor, limit: 2000, budgetMs: 2000 });
    yield* page.branches as IKeyValue[];
    cursor = page.next;
  } while (cursor);
}
