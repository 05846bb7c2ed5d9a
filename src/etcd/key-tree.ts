import pLimit from 'p-limit';
import { endOfPrefix, OPEN_END, rangeOfPrefix, sharedLength } from './key-bytes.js';
import type { MemberClient } from './member-client.js';
import type { RangeRequest, RangeResponse, StoredKey } from './protocol.js';

/** A key, or with `count` a group of keys. */
export type Branch = { key: Buffer; count: number } | (StoredKey & { count?: undefined });

/** Where a listing goes on. */
export interface Cursor {
  from: Buffer;
  /** The next read covers the keys that share this many bytes with `from`. */
  depth: number;
}

export interface TreeRequest {
  prefix: Buffer;
  /** The group that a key belongs to, which must be a prefix of it. Nothing for a key that stands alone. */
  groupOf: (key: Buffer) => Buffer | undefined;
  limit: number;
  /** A page that takes longer ends early. */
  budgetMs: number;
  cursor?: Cursor;
  /** Read what the member has, without asking a quorum. */
  local?: boolean;
}

export interface TreePage {
  branches: Branch[];
  next?: Cursor;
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

function gather(keys: StoredKey[], groupOf: TreeRequest['groupOf']): Branch[] {
  const branches: Branch[] = [];
  for (const stored of keys) {
    const [group, last] = [groupOf(stored.key), branches.at(-1)];
    if (!group) branches.push(stored);
    else if (last?.count !== undefined && last.key.equals(group)) last.count += 1;
    else branches.push({ key: group, count: 1 });
  }
  return branches;
}

function keyAfter({ key, count }: Branch): Buffer | undefined {
  return count === undefined ? Buffer.concat([key, OPEN_END]) : endOfPrefix(key);
}

/**
 * Lists one level of the keys at one revision, skipping over each group and reading no value.
 *
 * etcd counts every key in a range whatever the limit, so asking for "the rest" once per group would walk the index
 * once per group. Each read therefore covers only the keys that begin as the last two entries did, and widens when
 * that runs out.
 */
export async function listTree(member: Pick<MemberClient, 'call'>, request: TreeRequest): Promise<TreePage> {
  const { prefix, limit, local = false } = request;
  const page: TreePage = { branches: [], revision: 0 };
  const read = (range: RangeRequest): Promise<RangeResponse> =>
    member.call(
      'KV/Range',
      { ...range, revision: page.revision, serializable: local || page.revision > 0 },
      CALL_TIMEOUT_MS,
    );
  const counting = pLimit(COUNTS_AT_ONCE);
  const counts: Promise<unknown>[] = [];
  const endAt = Date.now() + request.budgetMs;
  let cursor: Cursor | undefined = request.cursor ?? { from: prefix, depth: prefix.length };
  let [batch, widening] = [SMALLEST_BATCH, 1];
  let previous = request.cursor?.from;

  do {
    const { from, depth }: Cursor = cursor;
    const end = endOfPrefix(from.subarray(0, depth));
    const window = { key: from.length > 0 ? from : OPEN_END, range_end: end ?? OPEN_END };
    const { header, kvs, more, count } = await read({ ...window, limit: batch, keys_only: true });
    if (page.revision === 0 && !request.cursor) page.total = Number(count);
    page.revision ||= Number(header.revision);

    const found = gather(kvs, request.groupOf);
    const taken = found.slice(0, limit - page.branches.length);
    const last = taken.at(-1);
    page.branches.push(...taken);
    // The last group may go on past this read.
    const isCut = last?.count !== undefined && last === found.at(-1) && more;
    if (isCut) {
      const counted = counting(() => read({ ...rangeOfPrefix(last.key), count_only: true }));
      counts.push(counted.then((reply) => (last.count = Number(reply.count))));
      counts.at(-1)?.catch(() => undefined);
    }

    const isSpent = !more && taken.length === found.length;
    const next: Buffer | undefined = last && !isSpent ? keyAfter(last) : end;
    const before = taken.at(-2)?.key ?? previous;
    const narrowed = last ? Math.min(sharedLength(last.key, before ?? last.key), last.key.length - 1) : depth;
    const nextDepth: number = isSpent ? depth - widening : narrowed;
    cursor = next?.subarray(0, prefix.length).equals(prefix)
      ? { from: next, depth: Math.max(prefix.length, Math.min(nextDepth, next.length)) }
      : undefined;
    widening = kvs.length === 0 ? widening + 1 : 1;
    batch = more && found.length === 1 ? SMALLEST_BATCH : Math.min(batch * 4, LARGEST_BATCH);
    previous = last?.key ?? previous;
  } while (cursor && page.branches.length < limit && Date.now() < endAt);

  await Promise.all(counts);
  return { ...page, next: cursor };
}
