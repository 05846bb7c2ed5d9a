import { messageOf } from '../../../lib/errors.js';
import { isObject, parseJson, type JsonObject } from '../../../lib/json.js';
import { listOf } from '../../../lib/words.js';
import { readExactJson } from './exact-json.js';
import { messageType, ProtobufDecoder } from './protobuf.js';

export interface DecodedObject {
  apiVersion: string;
  kind: string;
  /** `undefined` if the object could not be decoded. */
  object?: JsonObject;
  note?: string;
}

const PROTOBUF_MARK = Buffer.from('k8s\0');
const HIDDEN = '(hidden)';
const GROUPS = new Map([
  ['v1', 'core'],
  ['apps/v1', 'apps'],
  ['batch/v1', 'batch'],
  ['coordination.k8s.io/v1', 'coordination'],
  ['rbac.authorization.k8s.io/v1', 'rbac'],
]);

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function fromProtobuf(bytes: Buffer): DecodedObject | undefined {
  const envelopeType = messageType('Envelope');
  const { type = {}, object: base64 } = attempt(() => new ProtobufDecoder().message(envelopeType, bytes)) ?? {};
  const { apiVersion, kind } = type as JsonObject;
  if (typeof apiVersion !== 'string' || typeof kind !== 'string' || typeof base64 !== 'string') return undefined;
  const [decoder, group] = [new ProtobufDecoder(), GROUPS.get(apiVersion)];
  const isKnown = group && messageType(group).nestedArray.some(({ name }) => name === kind);
  const objectType = messageType(isKnown ? `${group}.${kind}` : 'AnyObject');
  const fields = attempt(() => decoder.message(objectType, Buffer.from(base64, 'base64')));
  if (!fields) return { apiVersion, kind, note: 'The object does not decode.' };
  const unknown =
    decoder.unknownFields.size > 0
      ? `Fields that the hub does not know are left out: ${listOf([...decoder.unknownFields])}.`
      : undefined;
  const note = isKnown ? unknown : 'The hub does not know the fields of this kind, and shows only its metadata.';
  return { apiVersion, kind, object: { apiVersion, kind, ...fields }, note };
}

/** Returns `undefined` for a value that Kubernetes did not write. */
export function decodeKubernetesObject(value: Buffer): DecodedObject | undefined {
  if (value.subarray(0, PROTOBUF_MARK.length).equals(PROTOBUF_MARK))
    return fromProtobuf(value.subarray(PROTOBUF_MARK.length));
  const object = value.subarray(0, 1).toString() === '{' ? parseJson(value.toString()) : undefined;
  if (!isObject(object) || typeof object.apiVersion !== 'string' || typeof object.kind !== 'string') return undefined;
  const type = { apiVersion: object.apiVersion, kind: object.kind };
  try {
    return { ...type, object: readExactJson(value) as JsonObject };
  } catch (error) {
    const cause = error instanceof RangeError ? 'it is nested too deeply' : messageOf(error);
    return { ...type, note: `The object is not given as YAML, since ${cause}.` };
  }
}

function withoutValues(entries: unknown): unknown {
  return isObject(entries) ? Object.fromEntries(Object.keys(entries).map((key) => [key, HIDDEN])) : entries && HIDDEN;
}

/** Hides a Secret's values, and its annotations too: kubectl and other tools keep a copy of the values there. */
export function withoutSecretValues({ data, stringData, metadata, ...rest }: JsonObject): JsonObject {
  const { apiVersion, kind } = rest;
  const shown = isObject(metadata) ? { ...metadata, annotations: withoutValues(metadata.annotations) } : undefined;
  return {
    apiVersion,
    kind,
    metadata: shown,
    ...rest,
    data: withoutValues(data),
    stringData: withoutValues(stringData),
  };
}
