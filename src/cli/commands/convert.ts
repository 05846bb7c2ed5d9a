import { inSourceTerms, isForeignCluster, translateForeign } from '../../resources/foreign/convert.js';
import { parseClusterManifest } from '../../resources/manifest.js';
import { API_VERSION } from '../../resources/metadata.js';
import { Refusal, type FieldProblem } from '../../support/errors.js';
import { isObject } from '../../support/json.js';
import { CommandError } from '../exit.js';
import { describeInManifest, readManifestFiles, type FileManifest } from '../manifest-files.js';
import { printData, printDocument, remark } from '../output.js';

export interface ConvertOptions {
  filename: string[];
  namespace?: string;
  context?: string;
  adopt?: boolean;
  output: 'yaml' | 'json';
}

function warn(manifest: FileManifest, problem: FieldProblem): void {
  remark(`warning: ${describeInManifest(manifest, problem)}`);
}

/** Nothing for a document that the hub has no form for. */
async function convertOne(source: FileManifest, { context, adopt }: ConvertOptions): Promise<unknown> {
  const { value } = source;
  if (!isForeignCluster(value)) {
    const { apiVersion, kind } = isObject(value) ? value : {};
    if (apiVersion === API_VERSION || (apiVersion === 'v1' && kind === 'Secret')) return value;
    const message = `Left out: ${JSON.stringify(kind ?? 'it')} of ${JSON.stringify(apiVersion ?? 'no apiVersion')} is not a cluster that the hub knows.`;
    return warn(source, { path: 'kind', message });
  }
  const translation = translateForeign(value);
  const { provider, ...rest } = translation.manifest.spec;
  const created = provider !== 'imported';
  const spec = { provider, context: created ? context : undefined, ...rest, ...(adopt && created && { adopt }) };
  const manifest = { ...translation.manifest, spec };
  await inSourceTerms(translation, () => parseClusterManifest(manifest));
  for (const warning of translation.warnings) warn(source, warning);
  if (created && !spec.context) {
    warn(source, {
      path: 'spec',
      message: 'Names no context. Add --context, unless the hub has an ETCDHUB_DEFAULT_CONTEXT.',
    });
  }
  return manifest;
}

/** Needs no hub. It prints every document or none. */
export async function convert(options: ConvertOptions): Promise<void> {
  const converted: unknown[] = [];
  const errors: string[] = [];
  for (const source of await readManifestFiles(options.filename, options.namespace)) {
    try {
      const manifest = await convertOne(source, options);
      if (manifest) converted.push(manifest);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      errors.push(...error.problems.map((problem) => describeInManifest(source, problem)));
    }
  }
  if (errors.length > 0) throw new CommandError([...errors, 'Nothing was converted.'].join('\n'));
  if (converted.length === 0) throw new CommandError('Found no EtcdCluster of kstone, CoreOS, Improbable or etcd-io.');
  if (options.output === 'json') return printData('json', converted.length === 1 ? converted[0] : { items: converted });
  for (const [index, manifest] of converted.entries()) await printDocument(manifest, { first: index === 0 });
}
