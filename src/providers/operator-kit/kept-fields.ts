import { findDrift } from '../../clients/kube/drift.js';
import { isEmpty, isObject, nestedIn, sameJson, valueAt, type JsonObject } from '../../lib/json.js';

/** A field in which an adopted resource differs from its translation. It stays as found until the translation changes. */
export interface KeptField {
  path: string[];
  declared: unknown;
  found?: unknown;
}

function definedEntries(value: unknown): [string, unknown][] {
  return isObject(value) ? Object.entries(value).filter(([, nested]) => nested !== undefined) : [];
}

/** A list counts as one field, as it does in a custom resource. */
export function findKeptFields(declared: unknown, found: unknown, path: string[] = []): KeptField[] {
  const entries = definedEntries(declared);
  if (entries.length > 0) {
    return entries.flatMap(([key, nested]) => findKeptFields(nested, valueAt(found, [key]), [...path, key]));
  }
  if (sameJson(declared, found)) return [];
  // An empty mapping asks for nothing, so whatever is there need not become the hub's.
  return [{ path, declared, found: isObject(declared) ? undefined : found }];
}

export function stillKept(fields: KeptField[], translation: object): KeptField[] {
  return fields.filter(({ path, declared }) => sameJson(valueAt(translation, path), declared));
}

/** A parent that loses its last field goes too: to an operator, an empty mapping is not a missing one. */
function replaced(parent: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const next = { ...(parent as JsonObject), [key]: replaced(valueAt(parent, [key]), rest, value) };
  return definedEntries(next).length > 0 ? next : undefined;
}

export function withKeptFields<T extends object>(translation: T, fields: KeptField[]): T {
  return stillKept(fields, translation).reduce(
    (object, { path, found }) => replaced(object, path, found) as T,
    translation,
  );
}

/** The fields in which the spec asks for something that is not in effect. */
export function describeKeptFields(fields: KeptField[]): string[] {
  const differing = fields.filter(({ path, declared, found }) => {
    const [wanted, live] = [declared, found].map((value) => nestedIn(path, value) as object) as [object, object];
    return path[0] === 'spec' && !isEmpty(declared) && findDrift(wanted, live, { atomicLists: true }).length > 0;
  });
  return [...new Set(differing.map(({ path }) => path.join('.').replace(/\.(labels|annotations)\..*/s, '.$1')))];
}
