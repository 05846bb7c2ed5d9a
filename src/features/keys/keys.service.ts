import { Injectable } from '@nestjs/common';
import type { KeyEntry, KeyPage, KeyQuery } from '../../api/keys.js';
import { qualifiedName, type ObjectName } from '../../api/metadata.js';
import { isDenied } from '../../clients/etcd/errors.js';
import { displayKey } from '../../clients/etcd/key-bytes.js';
import { listTree, upToDelimiter, type KeyTreeEntry } from '../../clients/etcd/key-tree.js';
import type { KeyCursor } from '../../clients/etcd/key-window.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import { toHexId } from '../../clients/etcd/protocol.js';
import { snapshotSources } from '../../clients/etcd/snapshot.js';
import { hasQuorum } from '../../clients/etcd/survey.js';
import { EtcdSessionPool } from '../../core/access/etcd-session-pool.js';
import { FindingStore } from '../../core/findings/finding.store.js';
import { ClusterStore } from '../../core/inventory/clusters/cluster.store.js';
import { messageOf, Refusal } from '../../lib/errors.js';
import { quote, sentence } from '../../lib/words.js';
import { invalidContinueToken } from '../../platform/database/paging.js';
import { presentValue } from './values.js';

const PAGE_BUDGET_MS = 3000;
const READ_TIMEOUT_MS = 10_000;
/** Limits concurrent reads. Each read walks etcd's index, which blocks etcd's writes for that moment. */
const READS_PER_CLUSTER = 8;

function bytesOf(text: string | undefined, base64: string | undefined): Buffer | undefined {
  if (base64 !== undefined) return Buffer.from(base64, 'base64');
  return text === undefined ? undefined : Buffer.from(text);
}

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

async function list(client: MemberClient, query: KeyQuery, stale: boolean): Promise<KeyPage> {
  const prefix = bytesOf(query.prefix, query.prefixBase64) ?? Buffer.alloc(0);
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

async function lookUp(client: MemberClient, key: Buffer, { reveal }: KeyQuery, stale: boolean): Promise<KeyPage> {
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

/** Reads a cluster's keys for the key browser. It has no way to write a key. */
@Injectable()
export class KeysService {
  private readonly readsInFlight = new Map<string, number>();

  constructor(
    private readonly clusters: ClusterStore,
    private readonly sessions: EtcdSessionPool,
    private readonly findings: FindingStore,
  ) {}

  async read(name: ObjectName, query: KeyQuery): Promise<KeyPage> {
    const cluster = await this.clusters.require(name);
    const [observation, divergedIds] = await Promise.all([
      this.sessions.recentObservation(cluster),
      this.findings.divergedMembersOf(cluster),
    ]);
    const stale = !hasQuorum(observation);
    const candidates = stale
      ? observation.members.filter(({ revision }) => revision).sort((a, b) => (b.revision ?? 0) - (a.revision ?? 0))
      : snapshotSources(observation.members);
    const [polled] = candidates.flatMap(({ id }) =>
      divergedIds.includes(id) ? [] : (this.sessions.memberClient(cluster.uid, id) ?? []),
    );
    if (!polled)
      throw new Refusal(
        'EtcdUnreachable',
        `No member of ${qualifiedName(cluster)} can be read. ${sentence(observation.message)}`,
      );
    const key = bytesOf(query.key, query.keyBase64);
    const client = polled.dedicatedConnection({ keepsLogin: true });
    try {
      return await this.withReadLimit(cluster.uid, () =>
        key ? lookUp(client, key, query, stale) : list(client, query, stale),
      );
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (isDenied(error))
        throw new Refusal(
          'EtcdDenied',
          "etcd does not let the hub's user read these keys. Narrow the prefix, or grant it more.",
        );
      throw new Refusal('EtcdUnreachable', `The read failed: ${sentence(messageOf(error))} Try again.`);
    } finally {
      client.close();
    }
  }

  private async withReadLimit<T>(uid: string, read: () => Promise<T>): Promise<T> {
    const running = this.readsInFlight.get(uid) ?? 0;
    if (running >= READS_PER_CLUSTER)
      throw new Refusal(
        'TooManyRequests',
        `${READS_PER_CLUSTER} reads of this cluster's keys are running. Try again in a moment.`,
      );
    this.readsInFlight.set(uid, running + 1);
    try {
      return await read();
    } finally {
      const left = (this.readsInFlight.get(uid) ?? 1) - 1;
      if (left > 0) this.readsInFlight.set(uid, left);
      else this.readsInFlight.delete(uid);
    }
  }
}
