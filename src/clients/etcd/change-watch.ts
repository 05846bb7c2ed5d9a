import type { RawChange } from '../snapshots/log/segment.js';
import { EtcdError, GRPC_PERMISSION_DENIED, ImplausibleReply } from './errors.js';
import { rangeOfPrefix } from './key-bytes.js';
import { decodeKeyRecord, type KeyRecord } from './key-record.js';
import type { MemberClient } from './member-client.js';

export type WatchedChange = RawChange & KeyRecord;

/** Changes of one revision. A large revision comes in several parts, and counts only once its last has come. */
export interface RevisionPart {
  revision: number;
  changes: WatchedChange[];
  isLast: boolean;
}

/** etcd no longer has the revision that a watch was to go on from. */
export class HistoryCompacted extends Error {
  constructor(readonly compactRevision: number) {
    super(`etcd has compacted its history up to revision ${compactRevision}`);
  }
}

const GRPC_UNKNOWN = 2;

/**
 * Follows every key from a revision on, and gives the parts of one reply at a time. It never ends by itself.
 * A reply's header is of no use here: while the watch catches up, its revision is ahead of the events.
 */
export async function* watchChanges(
  member: MemberClient,
  fromRevision: number,
  signal: AbortSignal,
): AsyncGenerator<RevisionPart[]> {
  const create_request = { ...rangeOfPrefix(Buffer.alloc(0)), start_revision: fromRevision, fragment: true };
  /** The revision at the end of a fragment, which the next may or may not go on with. */
  let unfinished: number | undefined;
  for await (const reply of member.watchRecords({ create_request }, signal)) {
    if (Number(reply.compact_revision) > 0) throw new HistoryCompacted(Number(reply.compact_revision));
    if (reply.canceled) {
      const code = reply.cancel_reason.includes('permission denied') ? GRPC_PERMISSION_DENIED : GRPC_UNKNOWN;
      throw new EtcdError(code, `etcd ended the watch: ${reply.cancel_reason.slice(0, 500)}`);
    }
    if (!reply.events?.length) continue;
    const parts: RevisionPart[] = unfinished === undefined ? [] : [{ revision: unfinished, changes: [], isLast: true }];
    for (const { type, kv } of reply.events) {
      const change = { isDelete: type === 1, record: kv, ...decodeKeyRecord(kv) };
      const last = parts.at(-1);
      if (last?.revision === change.modRevision) last.changes.push(change);
      else if (last && last.revision > change.modRevision) throw new ImplausibleReply('its revisions go back');
      else parts.push({ revision: change.modRevision, changes: [change], isLast: true });
    }
    const last = parts.at(-1);
    unfinished = reply.fragment ? last?.revision : undefined;
    if (last) last.isLast = !reply.fragment;
    yield parts;
  }
  throw new EtcdError(GRPC_UNKNOWN, 'etcd ended the watch');
}
