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

/** PowerShell's `>` writes UTF-16. */
export function decodeFile(bytes: Uint8Array): string {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  return new TextDecoder(encoding).decode(bytes);
}
