import { Injectable } from '@nestjs/common';
import type { KeyEntry, KeyPage, KeyQuery } from '../../api/keys.js';
import type { ObjectName } from '../../api/metadata.js';
import { bytesOfKey, displayKey } from '../../clients/etcd/key-bytes.js';
import { listTree, upToDelimiter, type KeyTreeEntry } from '../../clients/etcd/key-tree.js';
import type { KeyCursor } from '../../clients/etcd/key-window.js';
import type { EtcdCaller } from '../../clients/etcd/member-client.js';
import { toHexId } from '../../clients/etcd/protocol.js';
import { ClusterStore } from '../../core/inventory/clusters/cluster.store.js';
import { Refusal } from '../../lib/errors.js';
import { quote } from '../../lib/words.js';
import { invalidContinueToken } from '../../platform/database/paging.js';
import { PastKeys } from './history/past-keys.js';
import { LiveKeys } from './live-keys.js';
import { presentValue } from './values.js';

const PAGE_BUDGET_MS = 3000;
const READ_TIMEOUT_MS = 10_000;

function decodeCursor(token: string | undefined, prefix: Buffer): KeyCursor | undefined {
  if (!token) return undefined;
  const [, depth, rest = ''] = /^(\d{1,7})\.([-\w]*)$/.exec(token) ?? [];
  const cursor = { from: Buffer.from(rest, 'base64url'), depth: Number(depth) };
  if (cursor.depth >= prefix.length && cursor.from.subarray(0, prefix.length).equals(prefix)) return cursor;
  throw invalidContinueToken();
}

function presentBranch(branch: KeyTreeEntry): KeyEntry {
  const name = { key: displayKey(branch.key), keyBase64: branch.key.toString('base64') };
  if (branch.count !== undefined) return { type: 'prefix', ...name, count: branch.count };
  const { create_revision, mod_revision, version } = branch;
  return {
    type: 'key',
    ...name,
    createRevision: Number(create_revision),
    modRevision: Number(mod_revision),
    version: Number(version),
  };
}

async function list(client: EtcdCaller, prefix: Buffer, query: KeyQuery, stale: boolean): Promise<KeyPage> {
  const { branches, next, revision, total } = await listTree(client, {
    prefix,
    groupOf: upToDelimiter(prefix, Buffer.from(query.flat ? '' : query.delimiter)),
    limit: query.limit,
    budgetMs: PAGE_BUDGET_MS,
    cursor: decodeCursor(query.continue, prefix),
    local: stale,
  });
  const token = next ? `${next.depth}.${next.from.toString('base64url')}` : null;
  return { items: branches.map(presentBranch), continue: token, total, revision, stale };
}

async function lookUp(client: EtcdCaller, key: Buffer, { reveal }: KeyQuery, stale: boolean): Promise<KeyPage> {
  const { header, kvs } = await client.call('KV/Range', { key, serializable: stale }, READ_TIMEOUT_MS);
  const [found] = kvs;
  if (!found)
    throw new Refusal(
      'NotFound',
      `There is no key ${quote(displayKey(key))}. To list what begins with it, give it as a prefix.`,
    );
  const lease = found.lease === '0' ? undefined : toHexId(found.lease);
  const entry = { ...presentBranch(found), lease, value: presentValue(key, found.value, reveal) };
  return { items: [entry], continue: null, revision: Number(header.revision), stale };
}

/** Reads a cluster's keys for the key browser, as they are or as they were. */
@Injectable()
export class KeysService {
  constructor(
    private readonly clusters: ClusterStore,
    private readonly live: LiveKeys,
    private readonly past: PastKeys,
  ) {}

  async read(name: ObjectName, query: KeyQuery, signal: AbortSignal): Promise<KeyPage> {
    const [key, prefix] = [
      bytesOfKey(query.key, query.keyBase64),
      bytesOfKey(query.prefix, query.prefixBase64) ?? Buffer.alloc(0),
    ];
    const read = (keys: EtcdCaller, stale: boolean): Promise<KeyPage> =>
      key ? lookUp(keys, key, query, stale) : list(keys, prefix, query, stale);
    if (query.time === undefined && query.revision === undefined) {
      const cluster = await this.clusters.require(name);
      return this.live.limited(name, () => this.live.use(cluster, read));
    }
    const owner = { ...name, cluster: await this.clusters.find(name) };
    return this.live.limited(name, async () => {
      const past = await this.past.find(owner, query, key ?? prefix, signal, { mayGuess: true });
      const page = await this.past.use(owner, past, key ?? prefix, signal, (keys) => read(keys, false));
      return { ...page, revision: past.revision, time: past.time, notes: past.notes };
    });
  }
}
