import { isUtf8 } from 'node:buffer';
import { fileURLToPath } from 'node:url';
import protobuf from 'protobufjs';
import type { JsonObject } from '../../../lib/json.js';
import { readExactJson } from './exact-json.js';

/** A field's value on the wire: a number, or bytes that its type gives a meaning to. */
type Wire = bigint | Buffer;

const [VARINT, LENGTH_DELIMITED] = [0, 2];
const EMPTY = Buffer.alloc(0);

let descriptor: protobuf.Root | undefined;

/** Finds a message of `kubernetes.proto`. That file is parsed on first use, since many hubs never need it. */
export function messageType(name: string): protobuf.Type {
  descriptor ??= protobuf.loadSync(fileURLToPath(new URL('kubernetes.proto', import.meta.url)));
  return descriptor.lookupType(name);
}

function toBigInt({ high, low }: protobuf.Long): bigint {
  return (BigInt(high) << 32n) | BigInt(low >>> 0);
}

/** Go allows any bytes in a string. A string that is not UTF-8 stays bytes, which YAML shows as !!binary. */
function textOrBytes(bytes: Buffer): string | Buffer {
  return isUtf8(bytes) ? bytes.toString() : bytes;
}

function* wireFields(bytes: Buffer): Generator<[number, Wire]> {
  const reader = protobuf.Reader.create(bytes);
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    if ((tag & 7) === VARINT) yield [tag >>> 3, toBigInt(reader.int64())];
    else if ((tag & 7) === LENGTH_DELIMITED) yield [tag >>> 3, reader.bytes() as Buffer];
    else throw new Error(`the wire type ${tag & 7} is not one that Kubernetes writes`);
  }
}

function bytesOf(wire: Wire): Buffer {
  if (typeof wire === 'bigint') throw new Error('a number stands where bytes should');
  return wire;
}

function timeOf(fields: JsonObject, withMicroseconds: boolean): string {
  const { seconds = 0, nanos = 0 } = fields as Record<string, number | undefined>;
  if (nanos < 0 || nanos >= 1e9) throw new Error('a time has no such fraction of a second');
  const digits = String(nanos).padStart(9, '0').replace(/000$/, '');
  return new Date(seconds * 1000).toISOString().replace('.000', withMicroseconds || nanos > 0 ? `.${digits}` : '');
}

/** The messages that Go's JSON does not write as a mapping of their fields. A time with no bytes is unset. */
const JSON_FORMS: Record<string, (fields: JsonObject, bytes: Buffer) => unknown> = {
  Time: (fields, { length }) => (length > 0 ? timeOf(fields, false) : undefined),
  MicroTime: (fields, { length }) => (length > 0 ? timeOf(fields, true) : undefined),
  Quantity: ({ text = '' }) => text,
  RawJson: ({ text }) => (text ? readExactJson(Buffer.from(text as string | Buffer)) : null),
  IntOrString: ({ isText, number = 0, text }) => (isText ? text : number),
};

/**
 * Reads Kubernetes' protobuf into the form of its JSON. Throws on bytes that are not such a message.
 * `Type.decode` would not name unknown fields, would check no wire type, and would mangle a string that is not UTF-8.
 */
export class ProtobufDecoder {
  /** The fields that were skipped, each as Message.NUMBER. A later Kubernetes may have added them. */
  readonly unknownFields = new Set<string>();

  message({ name, fieldsById }: protobuf.Type, bytes: Buffer): JsonObject {
    const object: JsonObject = {};
    for (const [number, wire] of wireFields(bytes)) {
      const field = fieldsById[number];
      if (field) this.put(object, field.resolve() as protobuf.Field, wire);
      else if (typeof wire === 'bigint' ? wire !== 0n : wire.length > 0) this.unknownFields.add(`${name}.${number}`);
    }
    return object;
  }

  private put(object: JsonObject, field: protobuf.Field, wire: Wire): void {
    const { name, type, options } = field;
    if (field.map) {
      const entry = new Map(wireFields(bytesOf(wire)));
      // The map has no prototype, since users choose its keys.
      const map = (object[name] ??= Object.create(null)) as JsonObject;
      const key = textOrBytes(bytesOf(entry.get(1) ?? EMPTY));
      if (typeof key !== 'string') throw new Error('a key is not UTF-8');
      map[key] = this.value(field, entry.get(2) ?? EMPTY);
      return;
    }
    const value = this.value(field, wire);
    if (field.repeated) ((object[name] ??= []) as unknown[]).push(value);
    else if (options?.json_name === '') Object.assign(object, value);
    // Go writes every field, and its JSON leaves out those that are unset.
    else if (value || options?.proto3_optional || (type === 'IntOrString' && value === 0)) object[name] = value;
  }

  private value({ type, resolvedType }: protobuf.Field, wire: Wire): unknown {
    if (resolvedType instanceof protobuf.Type) {
      const fields = this.message(resolvedType, bytesOf(wire));
      return JSON_FORMS[type] ? JSON_FORMS[type](fields, bytesOf(wire)) : fields;
    }
    if (type === 'string') return textOrBytes(bytesOf(wire));
    if (type === 'bytes') return bytesOf(wire).toString('base64');
    if (typeof wire !== 'bigint') throw new Error('bytes stand where a number should');
    if (type === 'bool') return wire !== 0n;
    return Number.isSafeInteger(Number(wire)) ? Number(wire) : wire;
  }
}
