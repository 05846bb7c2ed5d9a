import { parseAllDocuments, stringify } from 'yaml';
import type { Metadata } from '../api/types';
import { isDraft, type Draft } from '../forms/paths';

export function toYaml(value: unknown): string {
  return stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** An object as a person would declare it: without its status, and what the hub adds to its metadata. */
export function manifestOf(object: { apiVersion: string; kind: string; metadata: Metadata; spec: object }): Draft {
  const { apiVersion, kind, spec } = object;
  const { name, namespace, labels, annotations } = object.metadata;
  const given = Object.entries({ labels, annotations }).filter(([, map]) => Object.keys(map).length > 0);
  return { apiVersion, kind, metadata: { name, namespace, ...Object.fromEntries(given) }, spec };
}

/** Nothing unless the text is exactly one sound mapping. What is wrong with it is for the hub to say. */
export function soleDocumentOf(text: string): Draft | undefined {
  try {
    const documents = parseAllDocuments(text, { merge: true });
    if (documents.some(({ errors, warnings }) => errors.length + warnings.length > 0)) return undefined;
    const values = documents.map((document) => document.toJS() as unknown).filter((value) => value !== null);
    return values.length === 1 && isDraft(values[0]) ? values[0] : undefined;
  } catch {
    // Too many aliases.
    return undefined;
  }
}
