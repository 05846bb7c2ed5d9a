import { isUtf8 } from 'node:buffer';
import protobuf from 'protobufjs/minimal.js';
import type { JsonObject } from '../../../lib/json.js';
import { readExactJson } from './exact-json.js';
import { EMBEDDED, messageFieldsOf, type ProtobufField } from './message-types.js';

/** A field's value on the wire: a number, or bytes that its type gives a meaning to. */
type Wire = bigint | Buffer;

const [VARINT, LENGTH_DELIMITED] = [0, 2];
const EMPTY = Buffer.alloc(0);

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

/** Reads Kubernetes' protobuf into the form of its JSON. Throws on bytes that are not such a message. */
export class ProtobufDecoder {
  /** The fields that were skipped, each as Message.NUMBER. A later Kubernetes may have added them. */
  readonly unknownFields = new Set<string>();

  message(type: string, bytes: Buffer): JsonObject {
    const fields = messageFieldsOf(type);
    const object: JsonObject = {};
    for (const [number, wire] of wireFields(bytes)) {
      const field = fields.get(number);
      if (field) this.put(object, field, wire);
      else if (typeof wire === 'bigint' ? wire !== 0n : wire.length > 0) this.unknownFields.add(`${type}.${number}`);
    }
    return object;
  }

  private put(object: JsonObject, { name, type, shape, showsZero }: ProtobufField, wire: Wire): void {
    if (shape === 'map') {
      const entry = new Map(wireFields(this.bytesOf(wire)));
      // The map has no prototype, since users choose its keys.
      const map = (object[name] ??= Object.create(null)) as JsonObject;
      const key = textOrBytes(this.bytesOf(entry.get(1) ?? EMPTY));
      if (typeof key !== 'string') throw new Error('a key is not UTF-8');
      map[key] = this.value(type, entry.get(2) ?? EMPTY);
      return;
    }
    const value = this.value(type, wire);
    if (shape === 'list') ((object[name] ??= []) as unknown[]).push(value);
    else if (name === EMBEDDED) Object.assign(object, value);
    // Go writes every field, and its JSON leaves out those that are unset.
    else if (value || (showsZero && value !== undefined) || (type === 'intorstring' && value === 0))
      object[name] = value;
  }

  private value(type: string, wire: Wire): unknown {
    if (type === 'bool' && typeof wire === 'bigint') return wire !== 0n;
    if (type === 'int' && typeof wire === 'bigint') return Number.isSafeInteger(Number(wire)) ? Number(wire) : wire;
    if (type === 'bool' || type === 'int') throw new Error('bytes stand where a number should');
    const bytes = this.bytesOf(wire);
    const wrapped = (): Buffer => (this.message('Wrapped', bytes).value as Buffer | undefined) ?? EMPTY;
    switch (type) {
      case 'raw':
        return bytes;
      case 'string':
        return textOrBytes(bytes);
      case 'bytes':
        return bytes.toString('base64');
      case 'quantity':
        return textOrBytes(wrapped());
      case 'json':
        return wrapped().length > 0 ? readExactJson(wrapped()) : null;
      case 'intorstring': {
        const { type: isText, number = 0, text } = this.message('IntOrString', bytes);
        return isText ? text : number;
      }
      case 'time':
      case 'microtime':
        return bytes.length > 0 ? this.time(bytes, type === 'microtime') : undefined;
      default:
        return this.message(type, bytes);
    }
  }

  private time(bytes: Buffer, withMicroseconds: boolean): string {
    const { seconds = 0, nanos = 0 } = this.message('Timestamp', bytes) as Record<string, number | undefined>;
    if (nanos < 0 || nanos >= 1e9) throw new Error('a time has no such fraction of a second');
    const digits = String(nanos).padStart(9, '0').replace(/000$/, '');
    const fraction = withMicroseconds || nanos > 0 ? `.${digits}` : '';
    return new Date(seconds * 1000).toISOString().replace('.000', fraction);
  }

  private bytesOf(wire: Wire): Buffer {
    if (typeof wire === 'bigint') throw new Error('a number stands where bytes should');
    return wire;
  }
}
