import type { IRangeRequest, IResponseHeader, IStatusResponse } from 'etcd3';
import protobuf from 'protobufjs';
import { formatBytes } from '../../lib/words.js';
import { GrpcProxy, ImplausibleReply } from './errors.js';
import { MAX_REPLY_BYTES } from './grpc-framing.js';
import { methodOf, type EtcdCalls } from './protocol.js';

/** etcd advises at most seven members. */
const MAX_LISTED_MEMBERS = 32;
const MAX_ALARMS = 4 * MAX_LISTED_MEMBERS;
const MAX_URLS = 32;
const MAX_URL_LENGTH = 512;
const MAX_NAME_LENGTH = 256;
const MAX_VERSION_LENGTH = 64;
const MAX_DATABASE_BYTES = 2 ** 50;

/** For a reply that carries no keys. */
const SMALL_REPLY_BYTES = 64 * 1024;
/** The decoder reads a number for each field's tag, and one for each length. An event of a watch takes 14. */
const READS_PER_ENTRY = 16;
/** etcd cuts a watch's reply into fragments of about 2 MiB. */
const MAX_EVENTS = 100_000;
/** A fragment is as large as etcd's --max-request-bytes. The log cannot skip one, so it takes more than other readers. */
const MAX_FRAGMENT_BYTES = 64 * 1024 * 1024;
const MAX_USERS = 10_000;

export interface ReplyLimits {
  bytes: number;
  /** The most entries in the reply's one list. Each becomes an object, and two bytes suffice for an empty entry. */
  entries: number;
}

export function limitsOf(call: keyof EtcdCalls, request: object): ReplyLimits {
  if (call === 'Watch/Watch') return { bytes: MAX_REPLY_BYTES, entries: MAX_EVENTS };
  if (call === 'Watch/Records') return { bytes: MAX_FRAGMENT_BYTES, entries: 4 * MAX_EVENTS };
  if (call === 'Maintenance/Snapshot') return { bytes: MAX_REPLY_BYTES, entries: 0 };
  if (/^Auth\/(User|Role)(List|Get)$/.test(call)) return { bytes: MAX_REPLY_BYTES, entries: MAX_USERS };
  const { count_only, limit } = request as IRangeRequest;
  if (call === 'KV/Range' && !count_only) return { bytes: MAX_REPLY_BYTES, entries: Number(limit ?? 1) };
  return { bytes: SMALL_REPLY_BYTES, entries: 8 * MAX_LISTED_MEMBERS };
}

export function replyTooLarge(limitBytes: number): ImplausibleReply {
  return new ImplausibleReply(`it is larger than ${formatBytes(limitBytes)}`);
}

/** Counts what the decoder itself reads, which no malformed message can get around. */
class BoundedReader extends protobuf.BufferReader {
  private readsLeft: number;

  constructor(message: Buffer, entries: number) {
    super(message);
    this.readsLeft = READS_PER_ENTRY * (entries + 4);
  }

  override uint32(): number {
    if ((this.readsLeft -= 1) < 0) throw new ImplausibleReply('it lists too many entries');
    return super.uint32();
  }
}

function checkNumber(name: string, text: string, most = Number.MAX_SAFE_INTEGER): void {
  if (!(Number(text) >= 0 && Number(text) <= most)) throw new ImplausibleReply(`its ${name} is ${text}`);
}

function checkStatus(status: IStatusResponse): void {
  checkHeader(status);
  if (status.errors.length > MAX_ALARMS) throw new ImplausibleReply(`it lists over ${MAX_ALARMS} alarms`);
  for (const size of ['dbSize', 'dbSizeInUse'] as const) checkNumber(size, status[size], MAX_DATABASE_BYTES);
  for (const index of ['raftTerm', 'raftIndex', 'raftAppliedIndex'] as const) checkNumber(index, status[index]);
  if (status.version.length > MAX_VERSION_LENGTH)
    throw new ImplausibleReply(`its version has over ${MAX_VERSION_LENGTH} characters`);
}

function checkMembers({ header, members }: EtcdCalls['Cluster/MemberList'][1]): void {
  // etcd's proxy lists itself, as a member with no ID and no peer.
  if (members.some(({ ID, peerURLs }) => ID === '0' && peerURLs.length === 0 && !header)) throw new GrpcProxy();
  checkHeader({ header });
  if (members.length > MAX_LISTED_MEMBERS) throw new ImplausibleReply(`it lists over ${MAX_LISTED_MEMBERS} members`);
  if (new Set(members.map(({ ID }) => ID)).size < members.length) throw new ImplausibleReply('it lists a member twice');
  for (const { name, peerURLs, clientURLs } of members) {
    if (name.length > MAX_NAME_LENGTH)
      throw new ImplausibleReply(`a member's name has over ${MAX_NAME_LENGTH} characters`);
    const urls = [...peerURLs, ...clientURLs];
    if (urls.length > MAX_URLS || urls.some((url) => url.length > MAX_URL_LENGTH))
      throw new ImplausibleReply(`a member has over ${MAX_URLS} URLs, or one of over ${MAX_URL_LENGTH} characters`);
  }
}

function checkHeader({ header }: { header: IResponseHeader | null }): void {
  if (!header) throw new ImplausibleReply('it has no header');
  checkNumber('revision', header.revision);
}

const CHECKS: { [Name in keyof EtcdCalls]?: (reply: EtcdCalls[Name][1]) => void } = {
  'Maintenance/Status': checkStatus,
  'Cluster/MemberList': checkMembers,
  'KV/Range': (reply) => {
    checkHeader(reply);
    checkNumber('count', reply.count);
  },
  'Maintenance/HashKV': checkHeader,
  'Maintenance/Quota': ({ dbSizeQuota }) => checkNumber('quota', dbSizeQuota.replace('-', '')),
  'Maintenance/Snapshot': ({ remaining_bytes }) => checkNumber('size', remaining_bytes, MAX_DATABASE_BYTES),
};

/** Any user can name a server, so no reply is decoded or believed beyond what a real etcd could send. */
export function decodeReply<Name extends keyof EtcdCalls>(
  call: Name,
  message: Buffer,
  limits: ReplyLimits,
): EtcdCalls[Name][1] {
  if (message.length > limits.bytes) throw replyTooLarge(limits.bytes);
  // The decoder takes a reader as well as a buffer.
  const reader = new BoundedReader(message, limits.entries) as unknown as Buffer;
  const reply = methodOf(call).responseDeserialize(reader) as EtcdCalls[Name][1];
  CHECKS[call]?.(reply);
  return reply;
}
