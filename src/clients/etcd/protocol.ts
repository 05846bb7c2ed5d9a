import { fromJSON, loadSync, type MethodDefinition, type ServiceDefinition } from '@grpc/proto-loader';
import { createRequire } from 'node:module';

/** 64-bit numbers are decimal strings here: a JavaScript number would round an ID. */
export interface ResponseHeader {
  cluster_id: string;
  member_id: string;
  revision: string;
}

export interface StatusResponse {
  header: ResponseHeader;
  version: string;
  dbSize: string;
  dbSizeInUse: string;
  leader: string;
  raftIndex: string;
  raftTerm: string;
  raftAppliedIndex: string;
  errors: string[];
  isLearner: boolean;
}

export interface ListedMember {
  ID: string;
  /** Empty, like `clientURLs`, until an added member has started. */
  name: string;
  peerURLs: string[];
  clientURLs: string[];
  isLearner: boolean;
}

/** These definitions spell etcd's enums in their own way, and read any other spelling as the first value. */
export interface Alarm {
  memberID: string;
  alarm: 'None' | 'Nospace' | 'Corrupt';
}

export interface StoredKey {
  key: Buffer;
  value: Buffer;
  create_revision: string;
  mod_revision: string;
  version: string;
  lease: string;
}

export interface RangeRequest {
  key: Buffer;
  range_end?: Buffer;
  revision?: number;
  limit?: number;
  serializable?: boolean;
  keys_only?: boolean;
  count_only?: boolean;
}

export interface RangeResponse {
  header: ResponseHeader;
  kvs: StoredKey[];
  more: boolean;
  count: string;
}

interface WatchResponse {
  header: ResponseHeader;
  created: boolean;
  canceled: boolean;
  cancel_reason: string;
  compact_revision: string;
  /** More events of the same revision may follow in the next reply. */
  fragment: boolean;
  events: { type: 'Put' | 'Delete'; kv: StoredKey }[];
}

/** The calls that the hub makes, as request and response. */
export interface EtcdCalls {
  'Auth/Authenticate': [{ name: string; password: string }, { token: string }];
  'Auth/AuthStatus': [object, { enabled: boolean; authRevision: string }];
  'Auth/UserList': [object, { users: string[] }];
  'Cluster/MemberList': [object, { header: ResponseHeader; members: ListedMember[] }];
  'Cluster/MemberAdd': [{ peerURLs: string[]; isLearner: boolean }, { member: ListedMember }];
  'Cluster/MemberPromote': [{ ID: string }, object];
  'Cluster/MemberUpdate': [{ ID: string; peerURLs: string[] }, object];
  'Cluster/MemberRemove': [{ ID: string }, object];
  'KV/Compact': [{ revision: number; physical: boolean }, object];
  'KV/Range': [RangeRequest, RangeResponse];
  'Lease/LeaseGrant': [{ TTL: number }, { ID: string }];
  'Lease/LeaseRevoke': [{ ID: string }, object];
  'Maintenance/Defragment': [object, object];
  'Maintenance/Hash': [object, { hash: number }];
  'Maintenance/HashKV': [{ revision: number }, { header: ResponseHeader; hash: number; compact_revision: string }];
  'Maintenance/Alarm': [{ action: 'Get' | 'Activate' | 'Deactivate' } & Partial<Alarm>, { alarms: Alarm[] }];
  'Maintenance/Snapshot': [object, { blob: Buffer; remaining_bytes: string }];
  'Maintenance/MoveLeader': [{ targetID: string }, object];
  'Maintenance/Status': [object, StatusResponse];
  'Maintenance/Quota': [object, { dbSizeQuota: string }];
  'Watch/Watch': [
    { create_request: { key: Buffer; range_end: Buffer; start_revision: number; fragment: boolean } },
    WatchResponse,
  ];
}

const OPTIONS = { keepCase: true, longs: String, enums: String, defaults: true };

const definitions = loadSync(createRequire(import.meta.url).resolve('etcd3/proto/rpc.proto'), OPTIONS);

/** The status call again, decoded for a field that etcd 3.6 added after etcd3's definitions were written. */
const quotaCall = {
  Maintenance: { methods: { Status: { requestType: 'Quota', responseType: 'Quota', comment: '' } } },
  Quota: { fields: { dbSizeQuota: { type: 'int64', id: 12 } } },
};
const additions = fromJSON({ nested: { etcdserverpb: { nested: quotaCall } } }, OPTIONS);

const methods = new Map<keyof EtcdCalls, MethodDefinition<object, object>>();

export function methodOf(call: keyof EtcdCalls): MethodDefinition<object, object> {
  const known = methods.get(call);
  if (known) return known;
  const [source, path] = call === 'Maintenance/Quota' ? [additions, 'Maintenance/Status'] : [definitions, call];
  const [service, name = ''] = path.split('/');
  const method = (source[`etcdserverpb.${service}`] as ServiceDefinition)[name];
  if (!method) throw new Error(`etcd's protocol has no ${call}`);
  methods.set(call, method);
  return method;
}

export function toHexId(decimal: string): string {
  return BigInt(decimal).toString(16);
}

export function toDecimalId(hex: string): string {
  return BigInt(`0x${hex}`).toString();
}
