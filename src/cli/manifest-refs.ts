import { foreignKindOf } from '../api/foreign.js';
import { KINDS } from '../api/kinds.js';
import { isObject } from '../lib/json.js';
import { CommandError } from './exit.js';
import { describeInManifest, readManifestFiles, type FileManifest } from './manifest-files.js';
import { OWN_API_VERSION, type ObjectRef } from './object-ref.js';

async function targetOf(manifest: FileManifest): Promise<ObjectRef> {
  const { apiVersion, kind, metadata } = isObject(manifest.value) ? manifest.value : {};
  const { name, namespace } = isObject(metadata) ? metadata : {};
  const isOurs =
    apiVersion === (kind === 'Secret' ? 'v1' : OWN_API_VERSION) ||
    foreignKindOf(manifest.value, (await import('./foreign-kinds.js')).FOREIGN_KINDS)?.appliesDirectly;
  const plural = isOurs && Object.entries(KINDS).find(([known]) => known === kind)?.[1].plural;
  if (plural && typeof name === 'string')
    return { plural, name, namespace: typeof namespace === 'string' ? namespace : 'default' };
  const message = 'Expected a kind that etcdhub apply takes, with a metadata.name.';
  throw new CommandError(describeInManifest(manifest, { path: '', message }));
}

/** The objects that some manifests declare. */
export async function readObjectRefs(paths: string[], namespace?: string): Promise<ObjectRef[]> {
  return Promise.all((await readManifestFiles(paths, namespace)).map(targetOf));
}
