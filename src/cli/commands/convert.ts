import { foreignKindOf, withSourcePaths } from '../../api/foreign.js';
import { parseManifest } from '../../api/manifest.js';
import { API_VERSION } from '../../api/metadata.js';
import { Refusal, type FieldProblem } from '../../lib/errors.js';
import { isObject, mergePatch, type JsonObject } from '../../lib/json.js';
import { CommandError, usageError } from '../exit.js';
import { describeInManifest, readManifestFiles, type FileManifest } from '../manifest-files.js';
import { printData, printDocument, printStderr } from '../output.js';
import { localForeignKinds, localProviders } from '../providers.js';

export interface ConvertOptions {
  filename: string[];
  namespace?: string;
  context?: string;
  adopt?: boolean;
  release?: string;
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

/** A chart's values are the only mapping without a kind that has one of these keys. */
const VALUES_KEYS = ['replicaCount', 'auth', 'persistence', 'image', 'fullnameOverride', 'etcd'];

function isChartValues({ value }: FileManifest, { release }: ConvertOptions): boolean {
  if (!isObject(value) || 'kind' in value || 'apiVersion' in value) return false;
  return release !== undefined || VALUES_KEYS.some((key) => key in value);
}

/** As in Helm, several files of values are one, in which the later ones win. */
function withValuesMerged(sources: FileManifest[], options: ConvertOptions): FileManifest[] {
  const files = sources.filter((source) => isChartValues(source, options));
  const [last] = files.slice(-1);
  if (!last || files.length === 1) return sources;
  const value = files.map((file) => file.value).reduce(mergePatch, {});
  const merged = { file: files.map(({ file }) => file).join(' + '), value, lineOf: (): undefined => undefined };
  return [...sources.filter((source) => !files.includes(source)), merged];
}

async function convertOne(source: FileManifest, options: ConvertOptions): Promise<unknown[]> {
  const value = isObject(source.value) ? source.value : {};
  const foreignKind = foreignKindOf(value, await localForeignKinds());
  const fromChartValues = (await localProviders()).find((one) => one.fromChartValues)?.fromChartValues;
  const chart = isChartValues(source, options)
    ? fromChartValues?.(value, options.release, options.namespace)
    : undefined;
  if (chart && options.adopt)
    throw usageError("A chart's etcd cannot be adopted. Import it with etcdhub discover, and move it.");
  const translation = chart ?? foreignKind?.translate(value);
  if (!translation) {
    const { apiVersion, kind } = value;
    if (apiVersion === API_VERSION || (apiVersion === 'v1' && kind === 'Secret')) return [value];
    const message = `Left out: ${JSON.stringify(kind ?? 'it')} of ${JSON.stringify(apiVersion ?? 'no apiVersion')} is not a kind that the hub knows.`;
    warn(source, { path: 'kind', message });
    return [];
  }
  const { manifest, schedule } = translation;
  await withSourcePaths(translation, () => parseManifest(manifest));
  for (const warning of translation.warnings) warn(source, warning);
  const { clusterTemplate } = manifest.spec;
  if (manifest.kind === 'EtcdCluster') manifest.spec = withPlacement(source, manifest.spec, options);
  if (isObject(clusterTemplate))
    clusterTemplate.spec = withPlacement(source, clusterTemplate.spec as JsonObject, { context: options.context });
  // Validate again, since the flags have added fields.
  await withSourcePaths(translation, () => parseManifest(manifest));
  return [...(chart?.secrets ?? []), manifest, ...(schedule ? [schedule] : [])];
}

/** Converts without a hub. Prints every document or none. */
export async function convert(options: ConvertOptions): Promise<void> {
  const converted: unknown[] = [];
  const errors: string[] = [];
  for (const source of withValuesMerged(await readManifestFiles(options.filename, options.namespace), options)) {
    try {
      converted.push(...(await convertOne(source, options)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      errors.push(...error.problems.map((problem) => describeInManifest(source, problem)));
    }
  }
  if (errors.length > 0) throw new CommandError([...errors, 'Nothing was converted.'].join('\n'));
  if (converted.length === 0)
    throw new CommandError(
      'Found no cluster, backup or restore of an operator that the hub knows, and no values of a chart. For a provider from outside, set ETCDHUB_PROVIDERS.',
    );
  if (options.output === 'json') return printData('json', converted.length === 1 ? converted[0] : { items: converted });
  for (const [index, manifest] of converted.entries()) await printDocument(manifest, { first: index === 0 });
}
