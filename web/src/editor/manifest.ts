import { parseAllDocuments, stringify } from 'yaml';
import type { Metadata } from '../api/types';
import { isDraft, type Draft } from '../forms/paths';

/** The fields that come first in a spec, since the hub keeps no order of fields. */
const LEADING_FIELDS = [
  'provider',
  'context',
  'targetNamespace',
  'version',
  'size',
  'storage',
  'contextSelector',
  'clusterSelector',
  'allNamespaces',
  'template',
  'schedule',
  'timeZone',
];

export function toYaml(value: unknown): string {
  return stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** An object as a person would declare it: without its status, and what the hub adds to its metadata. */
export function manifestOf(object: { apiVersion: string; kind: string; metadata: Metadata; spec: object }): Draft {
  const { apiVersion, kind } = object;
  const rankOf = (field: string): number =>
    LEADING_FIELDS.includes(field) ? LEADING_FIELDS.indexOf(field) : LEADING_FIELDS.length;
  const spec = Object.fromEntries(
    Object.entries(object.spec).sort(([a], [b]) => rankOf(a) - rankOf(b) || a.localeCompare(b)),
  );
  const { name, namespace, labels, annotations } = object.metadata;
  const given = Object.entries({ labels, annotations }).filter(([, map]) => Object.keys(map).length > 0);
  return { apiVersion, kind, metadata: { name, namespace, ...Object.fromEntries(given) }, spec };
}

/** Returns `undefined` unless the text is exactly one valid mapping. What is wrong with it is for the hub to say. */
export function soleDocumentOf(text: string): Draft | undefined {
  try {
    const documents = parseAllDocuments(text, { merge: true });
    if (documents.some(({ errors, warnings }) => errors.length + warnings.length > 0)) return undefined;
    const values = documents.map((document) => document.toJS() as unknown).filter((value) => value !== null);
    return values.length === 1 && isDraft(values[0]) ? values[0] : undefined;
  } catch {
    // The document has too many aliases.
    return undefined;
  }
}
