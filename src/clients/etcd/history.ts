import type { IRangeRequest } from 'etcd3';
import { isCompacted, isEtcdError } from './errors.js';
import { OPEN_END } from './key-bytes.js';
import { QUICK_TIMEOUT_MS } from './maintenance.js';
import type { EtcdCaller } from './member-client.js';

/** The keys as they were at one revision. It takes no other call than `KV/Range`. */
export function atRevision(member: EtcdCaller, revision: number, isStale = false): EtcdCaller {
  const call = (_name: string, request: IRangeRequest, timeoutMs: number): Promise<unknown> =>
    member.call('KV/Range', { ...request, revision, serializable: isStale || request.serializable }, timeoutMs);
  return { call } as EtcdCaller;
}

/** Whether the revision can be read: it has been written, and not compacted. `key` must be one that the user may read. */
export async function hasRevision(
  member: EtcdCaller,
  revision: number,
  { key = OPEN_END as Buffer, serializable = false } = {},
): Promise<boolean> {
  try {
    await member.call(
      'KV/Range',
      { key: key.length > 0 ? key : OPEN_END, revision, serializable, count_only: true },
      QUICK_TIMEOUT_MS,
    );
    return true;
  } catch (error) {
    if (isCompacted(error) || isEtcdError(error, /future revision/)) return false;
    throw error;
  }
}

/** The revisions that a member can be read at. No quick call says where etcd has compacted, so this bisects. */
export async function historyOf(
  member: EtcdCaller,
  { key = OPEN_END as Buffer, serializable = false } = {},
): Promise<{ oldest: number; current: number }> {
  const { header } = await member.call(
    'KV/Range',
    { key: key.length > 0 ? key : OPEN_END, serializable, count_only: true },
    QUICK_TIMEOUT_MS,
  );
  const current = Number(header.revision);
  let [low, high] = [1, current];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (await hasRevision(member, middle, { key, serializable: true })) high = middle;
    else low = middle + 1;
  }
  return { oldest: low, current };
}
