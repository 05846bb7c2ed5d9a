import { foreignKindOf, withSourcePaths } from '../../api/foreign.js';
import { parseManifest } from '../../api/manifest.js';
import { API_VERSION } from '../../api/metadata.js';
import { Refusal, type FieldProblem } from '../../lib/errors.js';
import { isObject, type JsonObject } from '../../lib/json.js';
import { CommandError } from '../exit.js';
import { FOREIGN_KINDS } from '../foreign-kinds.js';
import { describeInManifest, readManifestFiles, type FileManifest } from '../manifest-files.js';
import { printData, printDocument, printStderr } from '../output.js';

export interface ConvertOptions {
  filename: string[];
  namespace?: string;
  context?: string;
  adopt?: boolean;
  output: 'yaml' | 'json';
}

function warn(manifest: FileManifest, problem: FieldProblem): void {
  printStderr(`warning: ${describeInManifest(manifest, problem)}`);
}

/** Adds what the flags say to the spec of a cluster that is to be made. */
function withPlacement(
  source: FileManifest,
  { provider, ...rest }: JsonObject,
  { context, adopt }: Partial<ConvertOptions>,
): JsonObject {
  if (provider === 'imported') return { provider, ...rest };
  const spec = { provider, context, ...rest, ...(adopt && { adopt }) };
  const message = 'Names no context. Add --context, unless the hub has an ETCDHUB_DEFAULT_CONTEXT.';
  if (!spec.context) warn(source, { path: 'spec', message });
  return spec;
}

async function convertOne(source: FileManifest, options: ConvertOptions): Promise<unknown[]> {
  const value = isObject(source.value) ? source.value : {};
  const foreignKind = foreignKindOf(value, FOREIGN_KINDS);
  if (!foreignKind) {
    const { apiVersion, kind } = value;
    if (apiVersion === API_VERSION || (apiVersion === 'v1' && kind === 'Secret')) return [value];
    const message = `Left out: ${JSON.stringify(kind ?? 'it')} of ${JSON.stringify(apiVersion ?? 'no apiVersion')} is not a kind that the hub knows.`;
    warn(source, { path: 'kind', message });
    return [];
  }
  const translation = foreignKind.translate(value);
  const { manifest, schedule } = translation;
  await withSourcePaths(translation, () => parseManifest(manifest));
  for (const warning of translation.warnings) warn(source, warning);
  const { clusterTemplate } = manifest.spec;
  if (manifest.kind === 'EtcdCluster') manifest.spec = withPlacement(source, manifest.spec, options);
  if (isObject(clusterTemplate))
    clusterTemplate.spec = withPlacement(source, clusterTemplate.spec as JsonObject, { context: options.context });
  // Validate again, since the flags have added fields.
  await withSourcePaths(translation, () => parseManifest(manifest));
  return schedule ? [manifest, schedule] : [manifest];
}

/** Converts without a hub. Prints every document or none. */
export async function convert(options: ConvertOptions): Promise<void> {
  const converted: unknown[] = [];
  const errors: string[] = [];
  for (const source of await readManifestFiles(options.filename, options.namespace)) {
    try {
      converted.push(...(await convertOne(source, options)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      errors.push(...error.problems.map((problem) => describeInManifest(source, problem)));
    }
  }
  if (errors.length > 0) throw new CommandError([...errors, 'Nothing was converted.'].join('\n'));
  if (converted.length === 0)
    throw new CommandError('Found no cluster, backup or restore of kstone, CoreOS, Improbable or etcd-io.');
  if (options.output === 'json') return printData('json', converted.length === 1 ? converted[0] : { items: converted });
  for (const [index, manifest] of converted.entries()) await printDocument(manifest, { first: index === 0 });
}
