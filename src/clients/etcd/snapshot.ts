import type { MemberStatus } from '../../api/cluster-status.js';
import { isCompacted } from './errors.js';
import { OPEN_END } from './key-bytes.js';
import { disarmAlarms } from './maintenance.js';
import type { EtcdCaller, MemberClient } from './member-client.js';

export interface KeyCount {
  /** The revision at which the keys were counted. */
  revision: number;
  keyCount: number;
}

const COUNT_TIMEOUT_MS = 60_000;
const EVERY_KEY = { key: OPEN_END, range_end: OPEN_END, count_only: true };

/** The healthy voters, followers first to spare the leader. A learner serves no snapshot. */
export function snapshotSources(members: MemberStatus[]): MemberStatus[] {
  return ['Follower', 'Leader'].flatMap((role) => members.filter((member) => member.healthy && member.role === role));
}

/** The voters that answer although there is no quorum, the one that is furthest ahead first. */
export function survivorsOf(members: MemberStatus[]): MemberStatus[] {
  return members
    .filter(({ role, revision, alarms }) => role !== 'Learner' && revision !== undefined && !alarms.includes('CORRUPT'))
    .sort((a, b) => (b.revision ?? 0) - (a.revision ?? 0) || (b.raftAppliedIndex ?? 0) - (a.raftAppliedIndex ?? 0));
}

/** Unless `serializable`, the read is linearizable: afterwards the member has every earlier acknowledged write. */
export async function countKeys(member: EtcdCaller, { serializable = false } = {}): Promise<KeyCount> {
  const { header, count } = await member.call('KV/Range', { ...EVERY_KEY, serializable }, COUNT_TIMEOUT_MS);
  return { revision: Number(header.revision), keyCount: Number(count) };
}

/** Returns `undefined` if the revision has been compacted. */
export async function countKeysAt(
  member: EtcdCaller,
  revision: number,
  { serializable = false } = {},
): Promise<number | undefined> {
  try {
    return Number((await member.call('KV/Range', { ...EVERY_KEY, revision, serializable }, COUNT_TIMEOUT_MS)).count);
  } catch (error) {
    if (isCompacted(error)) return undefined;
    throw error;
  }
}

export async function* streamSnapshot(
  member: MemberClient,
  signal: AbortSignal,
  report: (doneBytes: number, totalBytes: number) => void,
): AsyncGenerator<Buffer> {
  let doneBytes = 0;
  for await (const { blob, remaining_bytes } of member.snapshot(signal)) {
    doneBytes += blob.length;
    report(doneBytes, doneBytes + Number(remaining_bytes));
    yield blob;
  }
}

/** A snapshot carries its cluster's alarms, which name members that are gone. etcd raises again any that still holds. */
export function clearInheritedAlarms(member: MemberClient, memberIds: string[]): Promise<void> {
  return disarmAlarms(member, (_kind, id) => !memberIds.includes(id));
}

/** For the copy that a move has made: an alarm CORRUPT that was raised meanwhile stays. */
export function clearInheritedSpaceAlarms(member: MemberClient, memberIds: string[]): Promise<void> {
  return disarmAlarms(member, (kind, id) => kind === 'Nospace' && !memberIds.includes(id));
}
