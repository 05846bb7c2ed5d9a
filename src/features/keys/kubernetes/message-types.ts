import FIELD_NUMBERS from './field-numbers.json' with { type: 'json' };

/**
 * `field-numbers.json` gives each message of the Kubernetes 1.37 API as "NUMBER NAME TYPE, …". A type is a scalar or
 * another message, in [] for a list and {} for a map. With ! its zero value is shown, and the name ... embeds it.
 */
export interface ProtobufField {
  name: string;
  type: string;
  shape: 'one' | 'list' | 'map';
  showsZero: boolean;
}

export const EMBEDDED = '...';

const GROUP_OF_API_VERSION = new Map<string, Record<string, string>>([
  ['v1', FIELD_NUMBERS.core],
  ['apps/v1', FIELD_NUMBERS.apps],
  ['batch/v1', FIELD_NUMBERS.batch],
  ['coordination.k8s.io/v1', FIELD_NUMBERS.coordination],
  ['rbac.authorization.k8s.io/v1', FIELD_NUMBERS.rbac],
]);

const OWN_MESSAGES = {
  Envelope: '1 type EnvelopeType, 2 object raw',
  EnvelopeType: '1 apiVersion string, 2 kind string',
  AnyObject: '1 metadata ObjectMeta',
  Timestamp: '1 seconds int, 2 nanos int',
  Wrapped: '1 value raw',
  IntOrString: '1 type int, 2 number int, 3 text string!',
};

const notations = new Map([...Object.values(FIELD_NUMBERS), OWN_MESSAGES].flatMap((group) => Object.entries(group)));
const parsed = new Map<string, Map<number, ProtobufField>>();

function parseField(notation: string): [number, ProtobufField] {
  const [number, name = '', type = ''] = notation.split(' ');
  const shape = type.startsWith('[') ? 'list' : type.startsWith('{') ? 'map' : 'one';
  return [Number(number), { name, type: type.replace(/\W/g, ''), shape, showsZero: type.endsWith('!') }];
}

export function messageFieldsOf(message: string): Map<number, ProtobufField> {
  const fields = parsed.get(message) ?? new Map(notations.get(message)?.split(', ').filter(Boolean).map(parseField));
  parsed.set(message, fields);
  return fields;
}

export function isKnownKind(apiVersion: string, kind: string): boolean {
  return Object.hasOwn(GROUP_OF_API_VERSION.get(apiVersion) ?? {}, kind);
}
