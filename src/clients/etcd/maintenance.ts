import type { IAlarmMember } from 'etcd3';
import { isCompacted, isDenied, isEtcdError } from './errors.js';
import type { EtcdCaller, MemberClient } from './member-client.js';
import { toDecimalId, toHexId } from './protocol.js';

export const QUICK_TIMEOUT_MS = 10_000;
/** For calls that rewrite the database. A call that times out keeps running in the member. */
export const REWRITE_TIMEOUT_MS = 600_000;

/** Blocks the member until it is done. */
export async function defragment(member: MemberClient): Promise<void> {
  await member.call('Maintenance/Defragment', {}, REWRITE_TIMEOUT_MS);
}

/**
 * Drops the history before a revision, and returns once this member has freed its pages. Returns false if the revision
 * was already compacted. etcd waits for the pages even then.
 */
export async function compact(member: MemberClient, revision: number): Promise<boolean> {
  try {
    await member.call('KV/Compact', { revision, physical: true }, REWRITE_TIMEOUT_MS);
    return true;
  } catch (error) {
    if (isCompacted(error)) return false;
    throw error;
  }
}

/** Shows that the member has caught up and that nothing blocks its database, which its status does not. */
export async function readLinearizably(member: EtcdCaller, timeoutMs: number): Promise<void> {
  try {
    await currentRevision(member, timeoutMs);
  } catch (error) {
    // etcd checks the permission only after a quorum has confirmed the read.
    if (!isDenied(error)) throw error;
  }
}

/** The member's quota in bytes. `undefined` before etcd 3.6, which does not report it. */
export async function readQuota(member: MemberClient): Promise<number | undefined> {
  const quota = Number((await member.call('Maintenance/Quota', {}, QUICK_TIMEOUT_MS)).dbSizeQuota);
  return quota > 0 ? quota : undefined;
}

/** `isStale` is given each alarm's kind, and the ID of the member that raised it. */
export async function disarmAlarms(
  member: MemberClient,
  isStale: (kind: IAlarmMember['alarm'], memberId: string) => boolean,
): Promise<void> {
  const { alarms } = await member.call('Maintenance/Alarm', { action: 'Get' }, QUICK_TIMEOUT_MS);
  for (const alarm of alarms.filter((one) => isStale(one.alarm, toHexId(one.memberID))))
    await member.call('Maintenance/Alarm', { action: 'Deactivate', ...alarm }, QUICK_TIMEOUT_MS);
}

/** Tries a write that touches no key. A member that is over its quota raises the alarm again. */
export async function acceptsWrites(member: MemberClient): Promise<boolean> {
  try {
    const { ID } = await member.call('Lease/LeaseGrant', { TTL: 10 }, QUICK_TIMEOUT_MS);
    await member.call('Lease/LeaseRevoke', { ID }, QUICK_TIMEOUT_MS);
    return true;
  } catch (error) {
    if (isEtcdError(error, /database space exceeded/)) return false;
    throw error;
  }
}

/** "move" in ASCII. No member has this ID, so lifting the write stop leaves any real alarm in place. */
const WRITE_STOP_ID = '6d6f7665';

/** Raises the alarm NOSPACE. Deletes and the expiry of leases still get through. */
export async function stopWrites(member: MemberClient): Promise<void> {
  const alarm = { memberID: toDecimalId(WRITE_STOP_ID), alarm: 'Nospace' } as const;
  await member.call('Maintenance/Alarm', { action: 'Activate', ...alarm }, QUICK_TIMEOUT_MS);
}

export function liftWriteStop(member: MemberClient): Promise<void> {
  return disarmAlarms(member, (kind, id) => kind === 'Nospace' && id === WRITE_STOP_ID);
}

/** The revision includes every write that was acknowledged before the call. */
export async function currentRevision(
  member: EtcdCaller,
  timeoutMs = QUICK_TIMEOUT_MS,
  readableKey?: Buffer,
): Promise<number> {
  const key = readableKey?.length ? readableKey : Buffer.from('health');
  const { header } = await member.call('KV/Range', { key, count_only: true }, timeoutMs);
  return Number(header.revision);
}
