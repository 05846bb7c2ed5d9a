import { isAppliedAsItIs } from '../resources/foreign/convert.js';
import { PLURAL_OF_KIND } from '../resources/kinds.js';
import { API_VERSION } from '../resources/metadata.js';
import { isObject } from '../support/json.js';
import { CommandError } from './exit.js';
import { describeInManifest, readManifestFiles } from './manifest-files.js';
import type { Target } from './targets.js';

/** The objects that some manifests declare. */
export async function readTargets(paths: string[], askedNamespace?: string): Promise<Target[]> {
  return (await readManifestFiles(paths, askedNamespace)).map((manifest) => {
    const { apiVersion, kind, metadata } = isObject(manifest.value) ? manifest.value : {};
    const { name, namespace } = isObject(metadata) ? metadata : {};
    const isOurs = apiVersion === (kind === 'Secret' ? 'v1' : API_VERSION) || isAppliedAsItIs(manifest.value);
    const plural = isOurs && Object.entries(PLURAL_OF_KIND).find(([known]) => known === kind)?.[1];
    if (plural && typeof name === 'string') {
      return { plural, name, namespace: typeof namespace === 'string' ? namespace : 'default' };
    }
    const message = 'Expected a kind that etcdhub apply takes, with a metadata.name.';
    throw new CommandError(describeInManifest(manifest, { path: '', message }));
  });
}
