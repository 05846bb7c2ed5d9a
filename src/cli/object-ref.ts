import { KIND_NAMES, KINDS, type KindName } from '../api/kinds.js';
import type { API_VERSION, ObjectName } from '../api/metadata.js';
import { usageError } from './exit.js';

export type Plural = ObjectRef['plural'] | 'contexts' | 'providers' | 'events' | 'operations';

export interface ObjectRef extends ObjectName {
  plural: (typeof KINDS)[KindName]['plural'];
}

/** A copy of `API_VERSION`, checked by the compiler. The original's module loads zod, which is slow. */
export const OWN_API_VERSION: typeof API_VERSION = 'etcdhub.dev/v1';

const NAMESPACED: Plural[] = KIND_NAMES.map((kind) => KINDS[kind].plural);
const PLURALS: Plural[] = [...NAMESPACED, 'contexts', 'providers', 'events', 'operations'];

export function isNamespaced(plural: Plural): plural is ObjectRef['plural'] {
  return NAMESPACED.includes(plural);
}

export function singularOf(plural: Plural): string {
  return plural.replace(/ies$/, 'y').replace(/s$/, '');
}

export function pluralOf(kind: string): Plural | undefined {
  const word = kind
    .toLowerCase()
    .replace(/^etcd(?=cluster|backup|restore|user)/, '')
    .replace(/^ehb$/, 'backup')
    .replace(/^(ehbs|schedules?)$/, 'backupschedule')
    .replace(/^(ehbp|policy|policies)$/, 'backuppolicy')
    .replace(/^ehr$/, 'restore')
    .replace(/^ehu$/, 'user')
    .replace(/^ehc$/, 'cluster')
    .replace(/^(ehcs|sets?)$/, 'clusterset');
  return PLURALS.find((one) => one === word || singularOf(one) === word);
}

/** The kind in `KIND/NAMESPACE/NAME`. Of two parts, the first is always a namespace. */
function kindIn(text: string): Plural | undefined {
  const [kind = '', ...others] = text.split('/');
  return others.length === 2 ? pluralOf(kind) : undefined;
}

/** Splits `cluster a b` into its kind and its names. Without a kind, the names are clusters. */
export function splitKind(words: string[]): { plural: Plural; names: string[] } {
  const [first = '', ...names] = words;
  const plural = pluralOf(first);
  return plural ? { plural, names } : { plural: kindIn(first) ?? 'clusters', names: words };
}

/** Reads `NAME`, `NAMESPACE/NAME`, or `KIND/NAMESPACE/NAME` as `-o name` prints it. */
export function parseObjectRef(plural: ObjectRef['plural'], text: string, namespace = 'default'): ObjectRef {
  const kind = kindIn(text);
  if (kind && kind !== plural) throw usageError(`${text} is not a ${singularOf(plural)}. Name only ${plural} here.`);
  const name = kind ? text.slice(text.indexOf('/') + 1) : text;
  const match = /^(?:([a-z0-9][-a-z0-9]*)\/)?([a-z0-9][-a-z0-9.]*)$/.exec(name);
  if (!match?.[2])
    throw usageError(`${JSON.stringify(text)} is not a name. Write NAME or NAMESPACE/NAME, in lower case.`);
  return { plural, namespace: match[1] ?? namespace, name: match[2] };
}

/** Reads `NAME` or `KIND NAME`, for a kind that has a status. */
export function parseKindAndName(words: string[], namespace?: string): ObjectRef | undefined {
  const { plural, names } =
    words.length > 1 ? splitKind(words) : { plural: kindIn(words[0] ?? '') ?? 'clusters', names: words };
  if (!isNamespaced(plural) || plural === 'secrets' || !names[0] || names.length > 1) return undefined;
  return parseObjectRef(plural, names[0], namespace);
}

/** The API path that lists a kind: in one namespace, or without one, in the whole fleet. */
export function collectionPath(plural: ObjectRef['plural'], namespace: string | undefined): string {
  return namespace ? `/namespaces/${encodeURIComponent(namespace)}/${plural}` : `/${plural}`;
}

export function apiPathOf({ plural, namespace, name }: ObjectRef): string {
  return `/namespaces/${encodeURIComponent(namespace)}/${plural}/${encodeURIComponent(name)}`;
}

export function contextPath(name: string): string {
  return `/contexts/${encodeURIComponent(name)}`;
}

export function idOf({ namespace, name }: ObjectName): string {
  return `${namespace}/${name}`;
}

export function describeObjectRef(target: ObjectRef): string {
  return `${singularOf(target.plural)} ${idOf(target)}`;
}

/** Includes the kind, so that a backup's name that is piped to `delete` can never mean a cluster. */
export function fullNameOf(plural: ObjectRef['plural'], name: ObjectName): string {
  return `${singularOf(plural)}/${idOf(name)}`;
}
