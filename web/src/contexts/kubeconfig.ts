import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { soleDocumentOf } from '../editor/manifest';
import { valueAt, type Draft } from '../forms/paths';

function entriesOf(config: Draft | undefined, list: string): Draft[] {
  const entries = config?.[list];
  return Array.isArray(entries)
    ? (entries as Draft[]).filter((entry) => typeof valueAt(entry, 'name') === 'string')
    : [];
}

export function contextNamesIn(text: string): string[] {
  return entriesOf(soleDocumentOf(text), 'contexts').map(({ name }) => name as string);
}

/** One context of a kubeconfig, so that the credentials for the others never leave the browser. */
export function narrowedTo(text: string, name: string): string {
  const config = soleDocumentOf(text);
  const only = (list: string, wanted: unknown): Draft[] =>
    entriesOf(config, list).filter((entry) => entry.name === wanted);
  const contexts = only('contexts', name);
  const clusters = only('clusters', valueAt(contexts[0], 'context.cluster'));
  const users = only('users', valueAt(contexts[0], 'context.user'));
  return JSON.stringify({ apiVersion: 'v1', kind: 'Config', 'current-context': name, contexts, clusters, users });
}

/** Decodes UTF-8, or as a byte order mark says. Returns `undefined` for a file that is not text. */
export function decodeFile(bytes: Uint8Array): string | undefined {
  const text = legacyHookDecode(bytes);
  return text.includes('\0') || text.includes('\uFFFD') ? undefined : text;
}
