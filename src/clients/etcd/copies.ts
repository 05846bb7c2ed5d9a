import { createHash } from 'node:crypto';
import { EtcdError } from './errors.js';
import { OPEN_END } from './key-bytes.js';
import type { EtcdCaller } from './member-client.js';

const CALL_TIMEOUT_MS = 120_000;
const PAGE_BYTES = 4 * 1024 * 1024;
const FIRST_PAGE_KEYS = 8;
const MOST_PAGE_KEYS = 10_000;

async function hashAt(client: EtcdCaller, revision: number): Promise<string | undefined> {
  try {
    const { hash, compact_revision } = await client.call('Maintenance/HashKV', { revision }, CALL_TIMEOUT_MS);
    return `${hash} ${compact_revision}`;
  } catch (error) {
    if (error instanceof EtcdError) return undefined;
    throw error;
  }
}

/** A SHA-256 of every key, with its value, revisions and lease. Only one page is in memory at a time. */
export async function digestAt(client: EtcdCaller, revision: number): Promise<string> {
  const digest = createHash('sha256');
  for (let key: Buffer = OPEN_END, limit = FIRST_PAGE_KEYS; ;) {
    const request = { key, range_end: OPEN_END, revision, limit };
    const page = await client.call('KV/Range', request, CALL_TIMEOUT_MS).catch((error: unknown) => {
      // The values may have grown, and made the page larger than a reply may be.
      if (limit === 1 || error instanceof EtcdError) throw error;
    });
    if (!page) {
      limit = Math.ceil(limit / 16);
      continue;
    }
    let bytes = 1;
    for (const { key: name, value, create_revision, mod_revision, version, lease } of page.kvs) {
      const head = [name.length, value.length, create_revision, mod_revision, version, lease].join(' ');
      digest.update(`${head}\n`).update(name).update(value);
      bytes += head.length + name.length + value.length;
    }
    const last = page.kvs.at(-1);
    if (!page.more || !last) return digest.digest('hex');
    key = Buffer.concat([last.key, Buffer.of(0)]);
    limit = Math.min(Math.ceil((limit * PAGE_BYTES) / bytes), limit * 8, MOST_PAGE_KEYS);
  }
}

/**
 * How two clusters were shown to hold the same data at a revision, or `undefined` if they differ. etcd's own hashes
 * differ after a compaction on one side, and etcd 3.2 has none. Then every key is read.
 */
export async function compareCopies(
  a: EtcdCaller,
  b: EtcdCaller,
  revision: number,
): Promise<'hash' | 'keys' | undefined> {
  const [ofA, ofB] = await Promise.all([hashAt(a, revision), hashAt(b, revision)]);
  if (ofA !== undefined && ofA === ofB) return 'hash';
  const digests = await Promise.all([digestAt(a, revision), digestAt(b, revision)]);
  return digests[0] === digests[1] ? 'keys' : undefined;
}
