import type { CallOptions } from '@grpc/grpc-js';
import { loadSync, type MethodDefinition, type ServiceDefinition } from '@grpc/proto-loader';
import type * as rpc from 'etcd3';
import { createRequire } from 'node:module';
import protobuf from 'protobufjs';

export type Etcd3Sender<Request, Reply> = (etcd: rpc.Etcd3, request: Request, options: CallOptions) => Promise<Reply>;

const sender = <Request extends object, Reply>(send: Etcd3Sender<Request, Reply>): typeof send => send;

/** In replies, 64-bit numbers are decimal strings. etcd3 reads an enum that is not spelt its way as the first value. */
export const ETCD3_CALLS = {
  'Auth/Authenticate': sender(({ auth }, login: rpc.IAuthenticateRequest, opts) => auth.authenticate(login, opts)),
  'Auth/AuthDisable': sender(({ auth }, _, opts) => auth.authDisable(opts)),
  'Auth/AuthEnable': sender(({ auth }, _, opts) => auth.authEnable(opts)),
  'Auth/AuthStatus': sender(({ auth }, _, opts) => auth.authStatus(opts)),
  'Auth/RoleAdd': sender(({ auth }, req: { name: string }, opts) => auth.roleAdd(req, opts)),
  'Auth/RoleDelete': sender(({ auth }, req: { role: string }, opts) => auth.roleDelete(req, opts)),
  'Auth/RoleGet': sender(({ auth }, req: { role: string }, opts) => auth.roleGet(req, opts)),
  'Auth/RoleGrantPermission': sender(({ auth }, req: rpc.IAuthRoleGrantPermissionRequest, opts) =>
    auth.roleGrantPermission(req, opts),
  ),
  'Auth/RoleList': sender(({ auth }, _, opts) => auth.roleList(opts)),
  'Auth/RoleRevokePermission': sender(({ auth }, req: rpc.IAuthRoleRevokePermissionRequest, opts) =>
    auth.roleRevokePermission(req, opts),
  ),
  'Auth/UserAdd': sender(({ auth }, req: rpc.IAuthUserAddRequest, opts) => auth.userAdd(req, opts)),
  'Auth/UserChangePassword': sender(({ auth }, req: rpc.IAuthUserChangePasswordRequest, opts) =>
    auth.userChangePassword(req, opts),
  ),
  'Auth/UserDelete': sender(({ auth }, req: { name: string }, opts) => auth.userDelete(req, opts)),
  'Auth/UserGet': sender(({ auth }, req: { name: string }, opts) => auth.userGet(req, opts)),
  'Auth/UserGrantRole': sender(({ auth }, req: rpc.IAuthUserGrantRoleRequest, opts) => auth.userGrantRole(req, opts)),
  'Auth/UserList': sender(({ auth }, _, opts) => auth.userList(opts)),
  'Auth/UserRevokeRole': sender(({ auth }, req: rpc.IAuthUserRevokeRoleRequest, opts) =>
    auth.userRevokeRole(req, opts),
  ),
  'Cluster/MemberAdd': sender(({ cluster }, req: rpc.IMemberAddRequest, opts) => cluster.memberAdd(req, opts)),
  'Cluster/MemberList': sender(({ cluster }, req, opts) => cluster.memberList(req, opts)),
  'Cluster/MemberPromote': sender(({ cluster }, req: { ID: string }, opts) => cluster.memberPromote(req, opts)),
  'Cluster/MemberRemove': sender(({ cluster }, req: { ID: string }, opts) => cluster.memberRemove(req, opts)),
  'Cluster/MemberUpdate': sender(({ cluster }, req: rpc.IMemberUpdateRequest, opts) => cluster.memberUpdate(req, opts)),
  'KV/Compact': sender(({ kv }, req: rpc.ICompactionRequest, opts) => kv.compact(req, opts)),
  'KV/Range': sender(({ kv }, req: rpc.IRangeRequest, opts) => kv.range(req, opts)),
  'Lease/LeaseGrant': sender(({ leaseClient }, req: { TTL: number }, opts) => leaseClient.leaseGrant(req, opts)),
  'Lease/LeaseRevoke': sender(({ leaseClient }, req: { ID: string }, opts) => leaseClient.leaseRevoke(req, opts)),
  'Maintenance/Alarm': sender(({ maintenance }, req: rpc.IAlarmRequest, opts) => maintenance.alarm(req, opts)),
  'Maintenance/Defragment': sender(({ maintenance }, _, opts) => maintenance.defragment(opts)),
  'Maintenance/Hash': sender(({ maintenance }, _, opts) => maintenance.hash(opts)),
  'Maintenance/MoveLeader': sender((etcd, req: rpc.IMoveLeaderRequest, opts) => etcd.maintenance.moveLeader(req, opts)),
  'Maintenance/Status': sender(({ maintenance }, _, opts) => maintenance.status(opts)),
};

type Etcd3Calls = typeof ETCD3_CALLS;

/** The calls that the hub makes, as request and response. etcd3's `hashKV` always throws. */
export type EtcdCalls = {
  [Name in keyof Etcd3Calls]: [Parameters<Etcd3Calls[Name]>[1], Awaited<ReturnType<Etcd3Calls[Name]>>];
} & {
  'KV/Txn': [rpc.ITxnRequest, rpc.ITxnResponse];
  'Lease/LeaseTimeToLive': [{ ID: string }, rpc.ILeaseTimeToLiveResponse];
  'Maintenance/HashKV': [rpc.IHashKVRequest, rpc.IHashKVResponse];
  'Maintenance/Quota': [object, { dbSizeQuota: string }];
  'Maintenance/Snapshot': [object, rpc.ISnapshotResponse];
  'Watch/Records': [rpc.IWatchRequest, RecordsReply];
  'Watch/Watch': [rpc.IWatchRequest, rpc.IWatchResponse];
};

/** A watch's reply, with each key left as the bytes that etcd stores. A `type` of 1 is a deletion. */
export type RecordsReply = Pick<
  rpc.IWatchResponse,
  'created' | 'canceled' | 'compact_revision' | 'cancel_reason' | 'fragment'
> & {
  events?: { type: number; kv: Buffer }[];
};

const READS = new Set<keyof EtcdCalls>([
  'Auth/Authenticate',
  'Auth/AuthStatus',
  'Auth/RoleGet',
  'Auth/RoleList',
  'Auth/UserGet',
  'Auth/UserList',
  'Cluster/MemberList',
  'KV/Range',
  'Lease/LeaseTimeToLive',
  'Maintenance/Hash',
  'Maintenance/HashKV',
  'Maintenance/Quota',
  'Maintenance/Status',
]);

/** Every call is a change unless it is known to be a read, so a call that is added later cannot miss the fence. */
export function changesCluster(name: keyof EtcdCalls, request: object): boolean {
  return name === 'Maintenance/Alarm' ? (request as rpc.IAlarmRequest).action !== 'Get' : !READS.has(name);
}

const OPTIONS = { keepCase: true, longs: String, enums: String, defaults: true };

const definitions = loadSync(createRequire(import.meta.url).resolve('etcd3/proto/rpc.proto'), OPTIONS);

const { root: otherReplies } = protobuf.parse(
  `syntax = "proto3";
  message Quota { int64 dbSizeQuota = 12; }
  message Records {
    message Event { int32 type = 1; bytes kv = 2; }
    bool created = 3; bool canceled = 4; int64 compact_revision = 5; string cancel_reason = 6; bool fragment = 7;
    repeated Event events = 11;
  }`,
  OPTIONS,
);

/** These are etcd's calls again, with the replies above. etcd 3.6 added the quota after etcd3's definitions were written. */
const DECODED_OTHERWISE: Partial<Record<keyof EtcdCalls, string>> = {
  'Maintenance/Quota': 'Status',
  'Watch/Records': 'Watch',
};

const methods = new Map<keyof EtcdCalls, MethodDefinition<object, object>>();

export function methodOf(call: keyof EtcdCalls): MethodDefinition<object, object> {
  const known = methods.get(call);
  if (known) return known;
  const [service, name = ''] = call.split('/');
  const own = (definitions[`etcdserverpb.${service}`] as ServiceDefinition)[DECODED_OTHERWISE[call] ?? name];
  if (!own) throw new Error(`etcd's protocol has no ${call}`);
  const reply = DECODED_OTHERWISE[call] && otherReplies.lookupType(name);
  const method = reply
    ? { ...own, responseDeserialize: (bytes: Buffer): object => reply.toObject(reply.decode(bytes), OPTIONS) }
    : own;
  methods.set(call, method);
  return method;
}

export function toHexId(decimal: string): string {
  return BigInt(decimal).toString(16);
}

export function toDecimalId(hex: string): string {
  return BigInt(`0x${hex}`).toString();
}
