import { PLURAL_OF_KIND } from '../resources/kinds.js';
import type { ObjectName } from '../resources/metadata.js';
import { usageError } from './exit.js';

export type Plural = Target['plural'] | 'contexts' | 'providers' | 'events';

export interface Target extends ObjectName {
  plural: (typeof PLURAL_OF_KIND)[keyof typeof PLURAL_OF_KIND];
}

const PLURALS: Plural[] = [...Object.values(PLURAL_OF_KIND), 'contexts', 'providers', 'events'];

export function isNamespaced(plural: Plural): plural is Target['plural'] {
  return Object.values<Plural>(PLURAL_OF_KIND).includes(plural);
}

/** Splits `cluster a b` into its kind and its names. Without a kind, the names are clusters. */
export function splitKind(words: string[]): { plural: Plural; names: string[] } {
  const word = words[0]
    ?.toLowerCase()
    .replace(/^etcd(?=cluster|backup|restore)/, '')
    .replace(/^ehb$/, 'backup')
    .replace(/^(ehbs|schedules?)$/, 'backupschedule')
    .replace(/^ehr$/, 'restore')
    .replace(/^ehc$/, 'cluster')
    .replace(/^(ehcs|sets?)$/, 'clusterset');
  const plural = PLURALS.find((one) => one === word || one === `${word}s`);
  return plural ? { plural, names: words.slice(1) } : { plural: 'clusters', names: words };
}

/** Reads `name` or `namespace/name`. */
export function parseName(text: string, namespace = 'default'): ObjectName {
  const match = /^(?:([a-z0-9][-a-z0-9]*)\/)?([a-z0-9][-a-z0-9.]*)$/.exec(text);
  if (!match?.[2])
    throw usageError(`${JSON.stringify(text)} is not a name. Write NAME or NAMESPACE/NAME, in lower case.`);
  return { namespace: match[1] ?? namespace, name: match[2] };
}

/** Reads `NAME` or `KIND NAME`, for a kind that has a status. */
export function parseOne(words: string[], namespace?: string): Target | undefined {
  const { plural, names } = words.length > 1 ? splitKind(words) : ({ plural: 'clusters', names: words } as const);
  if (!isNamespaced(plural) || plural === 'secrets' || !names[0] || names.length > 1) return undefined;
  return { plural, ...parseName(names[0], namespace) };
}

export function pathOf({ plural, namespace, name }: Target): string {
  return `/namespaces/${encodeURIComponent(namespace)}/${plural}/${encodeURIComponent(name)}`;
}

export function describeTarget({ plural, namespace, name }: Target): string {
  return `${plural.slice(0, -1)} ${namespace}/${name}`;
}
