import type { IKeyValue } from 'etcd3';
import { listTree } from '../../../clients/etcd/key-tree.js';
import type { KeyCursor } from '../../../clients/etcd/key-window.js';
import { QUICK_TIMEOUT_MS } from '../../../clients/etcd/maintenance.js';
import type { EtcdCaller } from '../../../clients/etcd/member-client.js';
import { readAhead } from '../../../lib/streams.js';

export interface ComparisonTerms {
  prefix: Buffer;
  /** Only the keys after this one. */
  after?: Buffer;
  isWanted(key: Buffer): boolean;
  isExact: boolean;
  /** Both sides are of one etcd, so a key with the same revision has the same value. */
  isOneHistory: boolean;
}

/** A key that is not as it was. With no `was` it did not exist, and with no `now` it is gone. */
export interface KeyDifference {
  key: Buffer;
  was?: IKeyValue;
  /** Without its value. */
  now?: IKeyValue;
}

const PAGE = { limit: 2000, budgetMs: 2000 };
const READS_AT_ONCE = 16;
/** The keys that are compared between two reports of progress. */
const BATCH_KEYS = 256;

async function* listed(keys: EtcdCaller, { prefix, after }: ComparisonTerms): AsyncGenerator<IKeyValue, undefined> {
  let cursor: KeyCursor | undefined = after && { from: Buffer.concat([after, Buffer.of(0)]), depth: prefix.length };
  do {
    const page = await listTree(keys, { prefix, groupOf: () => undefined, cursor, ...PAGE });
    yield* page.branches as IKeyValue[];
    cursor = page.next;
  } while (cursor);
}

async function* paired(past: EtcdCaller, present: EtcdCaller, terms: ComparisonTerms): AsyncGenerator<KeyDifference> {
  const [pastKeys, presentKeys] = [listed(past, terms), listed(present, terms)];
  let [was, now] = [(await pastKeys.next()).value, (await presentKeys.next()).value];
  for (let first = was ?? now; first; first = was ?? now) {
    const order = was && now ? was.key.compare(now.key) : Number(!was) - Number(!now);
    yield {
      key: order > 0 && now ? now.key : first.key,
      was: order <= 0 ? was : undefined,
      now: order >= 0 ? now : undefined,
    };
    if (order <= 0) was = (await pastKeys.next()).value;
    if (order >= 0) now = (await presentKeys.next()).value;
  }
}

export async function readKey(keys: EtcdCaller, key: Buffer): Promise<IKeyValue | undefined> {
  return (await keys.call('KV/Range', { key, serializable: true }, QUICK_TIMEOUT_MS)).kvs[0];
}

/**
 * Compares two states of a prefix, in the order of the keys. It lists only names, and reads a value only where the
 * revisions differ. A key that comes with no difference only tells how far it has got.
 */
export async function* differencesBetween(
  past: EtcdCaller,
  present: EtcdCaller,
  terms: ComparisonTerms,
): AsyncGenerator<{ key: Buffer; difference?: KeyDifference }> {
  const mayDiffer = ({ key, was, now }: KeyDifference): boolean =>
    terms.isWanted(key) && (terms.isExact ? !terms.isOneHistory || was?.mod_revision !== now?.mod_revision : !now);
  const examine = async ({ key, was, now }: KeyDifference): Promise<{ key: Buffer; difference?: KeyDifference }> => {
    const [earlier, later] = await Promise.all([was && readKey(past, key), was && now && readKey(present, key)]);
    return {
      key,
      difference:
        earlier && later?.value.equals(earlier.value) && later.lease === earlier.lease
          ? undefined
          : { key, was: earlier, now },
    };
  };
  let batch: KeyDifference[] = [];
  async function* flushed(): AsyncGenerator<{ key: Buffer; difference?: KeyDifference }> {
    yield* readAhead(batch.filter(mayDiffer), READS_AT_ONCE, examine);
    for (const { key } of batch.slice(-1)) yield { key };
    batch = [];
  }
  for await (const pair of paired(past, present, terms)) if (batch.push(pair) >= BATCH_KEYS) yield* flushed();
  yield* flushed();
}
