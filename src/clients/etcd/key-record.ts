import protobuf from 'protobufjs';

/** A key as etcd stores it, and as a watch sends it. */
export interface KeyRecord {
  key: Buffer;
  createRevision: number;
  modRevision: number;
  version: number;
  value: Buffer;
  /** A signed decimal, since a lease's ID takes all 64 bits. */
  lease?: string;
}

type Long = protobuf.Long & { toNumber(): number; isZero(): boolean; toString(): string };
type Decoded = Record<'createRevision' | 'modRevision' | 'version' | 'lease', Long> & Record<'key' | 'value', Buffer>;

const NOTHING = Buffer.alloc(0);

const { root } = protobuf.parse(`
  syntax = "proto3";
  message KeyValue {
    bytes key = 1; int64 create_revision = 2; int64 mod_revision = 3; int64 version = 4; bytes value = 5; int64 lease = 6;
  }
  message Lease { int64 id = 1; int64 ttl = 2; }`);
const [KEY_VALUE, LEASE] = [root.lookupType('KeyValue'), root.lookupType('Lease')];

/** The result shares its memory with `bytes`. */
export function decodeKeyRecord(bytes: Buffer): KeyRecord {
  const { key, createRevision, modRevision, version, value, lease } = KEY_VALUE.decode(bytes) as unknown as Decoded;
  return {
    // protobufjs gives an empty array for bytes that are left out.
    key: key.length > 0 ? key : NOTHING,
    createRevision: createRevision.toNumber(),
    modRevision: modRevision.toNumber(),
    version: version.toNumber(),
    value: value.length > 0 ? value : NOTHING,
    lease: lease.isZero() ? undefined : lease.toString(),
  };
}

/** etcd stores a deletion as a record that has only the key. */
export function encodeTombstone(key: Buffer): Buffer {
  return KEY_VALUE.encode({ key }).finish() as Buffer;
}

export function encodeLease(id: string, ttlSeconds: number): Buffer {
  return LEASE.encode({ id, ttl: ttlSeconds }).finish() as Buffer;
}
