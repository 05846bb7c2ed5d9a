import type { AppliedItem, ApplyResult, ObjectChange } from '../../api/apply-result.js';
import { KINDS } from '../../api/kinds.js';
import type { FieldProblem } from '../../lib/errors.js';
import { Api, ApiError, type ChangeFlags } from '../api.js';
import { CommandError } from '../exit.js';
import { describeInManifest, readManifestFiles, type FileManifest } from '../manifest-files.js';
import { describeObjectRef, fullNameOf } from '../object-ref.js';
import { dryRunMark, isDataFormat, print, printData, printStderr, type OutputFormat } from '../output.js';

export interface ApplyCommandOptions extends ChangeFlags {
  filename: string[];
  output: OutputFormat | 'name';
}

/** The hub locates a problem by document number. This gives the file and line instead. */
function describeInFiles(manifests: FileManifest[], problem: FieldProblem): string {
  const manifest = manifests[(problem.document ?? 0) - 1];
  return manifest ? describeInManifest(manifest, problem) : problem.message;
}

/** Sends the files to the hub, and prints its warnings. */
export async function sendManifests(options: Omit<ApplyCommandOptions, 'output'>): Promise<ApplyResult> {
  const manifests = await readManifestFiles(options.filename, options.namespace);
  const body = manifests.map(({ value }) => value);
  const result = await new Api(options)
    .call<ApplyResult>('POST', '/apply', { query: { dryRun: options.dryRun }, body })
    .catch((error: unknown) => {
      if (!(error instanceof ApiError) || !error.problem.errors) throw error;
      const lines = error.problem.errors.map((problem) => describeInFiles(manifests, problem));
      throw new CommandError([...lines, 'Nothing was applied.'].join('\n'));
    });
  for (const [index, { warnings = [] }] of result.items.entries()) {
    for (const warning of warnings)
      printStderr(`warning: ${describeInFiles(manifests, { ...warning, document: index + 1 })}`);
  }
  return result;
}

function withChanges(text: string, { changes }: { changes: string[] }): string {
  return changes.length > 0 ? `${text}: ${changes.join(', ')}` : text;
}

export function describeItem(item: AppliedItem): string {
  return withChanges(`${describeObjectRef({ ...item, plural: KINDS[item.kind].plural })} ${item.action}`, item);
}

/** Adds the API group to an `EtcdCluster`, since every operator uses that name for its kind. */
export function describeObjectChange({ action, apiVersion, kind, namespace, name }: ObjectChange): string {
  const group = kind === 'EtcdCluster' ? `.${apiVersion.split('/')[0]}` : '';
  return `${action} ${kind}${group} ${namespace ? `${namespace}/` : ''}${name}`;
}

export async function apply(options: ApplyCommandOptions): Promise<void> {
  const result = await sendManifests(options);
  if (isDataFormat(options.output)) return printData(options.output, result);
  if (options.output === 'name')
    return print(result.items.map((item) => fullNameOf(KINDS[item.kind].plural, item)).join('\n'));
  for (const item of result.items) {
    print(`${describeItem(item)}${dryRunMark(result)}`);
    if (item.summary) print(`  ${item.summary}`);
    for (const { cluster, context, objects, note } of item.downstream ?? []) {
      const place = context ?? cluster;
      for (const change of objects)
        print(`  ${change.context ?? place}: ${withChanges(describeObjectChange(change), change)}`);
      if (note) print(`  ${place}: ${note}`);
    }
  }
}
