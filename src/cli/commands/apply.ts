import type { ApplyResult } from '../../resources/manifest.js';

import { Api, ApiError, type ServerOptions } from '../api.js';
import { CommandError } from '../exit.js';
import { describeInFile, readManifestFiles, type FileManifest } from '../manifest-files.js';
import { print, printData, type OutputFormat } from '../output.js';

export interface ApplyOptions extends ServerOptions {
  filename: string[];
  namespace?: string;
  dryRun?: boolean;
  output: OutputFormat;
}

/** The hub counts documents. People want files and lines. */
function pointIntoFiles(error: unknown, manifests: FileManifest[]): unknown {
  if (!(error instanceof ApiError) || !error.problem.errors) return error;
  const lines = error.problem.errors.map((problem) => {
    const manifest = manifests[(problem.document ?? 0) - 1];
    return manifest
      ? describeInFile(manifest.file, { ...problem, line: manifest.lineOf(problem.path) })
      : problem.message;
  });
  return new CommandError([...lines, 'Nothing was applied.'].join('\n'));
}

export async function apply(options: ApplyOptions): Promise<void> {
  const manifests = await readManifestFiles(options.filename, options.namespace);
  const body = manifests.map(({ value }) => value);
  const result = await new Api(options)
    .call<ApplyResult>('POST', '/apply', { query: { dryRun: options.dryRun }, body })
    .catch((error: unknown) => {
      throw pointIntoFiles(error, manifests);
    });
  if (options.output !== 'table') return printData(options.output, result);
  for (const { kind, namespace, name, action, changes } of result.items) {
    const notes = `${changes.length > 0 ? `: ${changes.join(', ')}` : ''}${result.dryRun ? ' (dry run)' : ''}`;
    print(`${kind === 'Secret' ? 'secret' : 'cluster'} ${namespace}/${name} ${action}${notes}`);
  }
}
