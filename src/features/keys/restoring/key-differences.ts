import type { IKeyValue } from 'etcd3';
import { everyKeyOf } from '../../../clients/etcd/key-tree.js';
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
  /** The past is the old side of a failover, and only what it did after this revision counts. */
  forkRevision?: number;
}

/** A key that is not as it was. With no `was` it did not exist, and with no `now` it is gone. */
export interface KeyDifference {
  key: Buffer;
  was?: IKeyValue;
  /** Without its value. */
  now?: IKeyValue;
}

const READS_AT_ONCE = 16;
/** The keys that are compared between two reports of progress. */
const BATCH_KEYS = 256;

async function* paired(past: EtcdCaller, present: EtcdCaller, terms: ComparisonTerms): AsyncGenerator<KeyDifference> {
  const [pastKeys, presentKeys] = [everyKeyOf(past, terms), everyKeyOf(present, terms)];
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

/** Whether the old side wrote the key after the fork, or deleted one that the cluster has left as it was. */
function isAfterFork({ was, now }: KeyDifference, { forkRevision }: ComparisonTerms): boolean {
  if (forkRevision === undefined) return true;
  return was ? Number(was.mod_revision) > forkRevision : Number(now?.mod_revision) <= forkRevision;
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
    terms.isWanted(key) &&
    isAfterFork({ key, was, now }, terms) &&
    (terms.isExact ? !terms.isOneHistory || was?.mod_revision !== now?.mod_revision : !now);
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
