import type { UserSpec } from '../../../api/user.js';

/** What the permission readKeys allows anyway. */
const READS =
  /^(KV\/Range|Watch\/Watch|Lease\/Lease(TimeToLive|Leases)|Cluster\/MemberList|Maintenance\/(Status|Snapshot))$/;
const WRITES = /^(KV\/(Put|DeleteRange|Txn)|Lease\/\w+|Lock\/\w+|Election\/\w+)$/;

/** Why the hub does not pass a call on. While etcd checks no permissions, the hub at least keeps a user to its kind of call. */
export function refusalOfCall(call: string, user: UserSpec | undefined, isEnforced: boolean): string | undefined {
  if (READS.test(call)) return undefined;
  if (!user) return `This connection can only read. For ${call}, connect with --user`;
  if (isEnforced || user.root) return undefined;
  const mayWrite = user.permissions?.some(({ access }) => access === 'ReadWrite');
  return mayWrite && WRITES.test(call) ? undefined : `The user's permissions do not allow ${call}`;
}
