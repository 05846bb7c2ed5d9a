import type { ApplyResult } from '../api/apply-result.js';
import type { EtcdBackup } from '../api/backup.js';
import { KINDS } from '../api/kinds.js';
import type { ObjectName } from '../api/metadata.js';
import type { EtcdRestore } from '../api/restore.js';
import { Api, ApiError, type ChangeFlags } from './api.js';
import { CommandError } from './exit.js';
import { collectionPath, describeObjectRef, OWN_API_VERSION } from './object-ref.js';
import { dryRunMark, printResult, printStderr, type OutputFormat } from './output.js';
import { deadlineOf, hasCondition, waitFor } from './waiting.js';

export interface RunOptions extends ChangeFlags {
  wait: boolean;
  timeout: string;
  output: OutputFormat;
}

/** For each flag, the path of the field that it sets. */
export type FlagPaths = Record<string, string>;

/** Words a field's problem by the flag that set the field, since the user wrote flags and not a manifest. */
function inFlagTerms(flags: FlagPaths, { path, message }: { path: string; message: string }): string {
  const flag = Object.entries(flags).find(([, field]) => `${path}.`.startsWith(`${field}.`))?.[0];
  return [flag ?? path, message].filter(Boolean).join(': ');
}

/** A `catch` handler that rethrows the hub's field problems in terms of the flags. */
export function rethrowInFlagTerms(flags: FlagPaths): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof ApiError) || !error.problem.errors) throw error;
    throw new CommandError(error.problem.errors.map((problem) => inFlagTerms(flags, problem)).join('\n'));
  };
}

/** Creates a backup or a restore, and follows it to its end. Returns `undefined` if it does not wait. */
export async function createAndFollow<Ended extends EtcdBackup | EtcdRestore>(
  { kind, metadata, spec }: { kind: Ended['kind']; metadata: ObjectName; spec: object },
  flags: FlagPaths,
  options: RunOptions,
): Promise<Ended | undefined> {
  const deadline = deadlineOf(options.timeout);
  const api = new Api(options);
  const target = { plural: KINDS[kind].plural, ...metadata };
  const body = { apiVersion: OWN_API_VERSION, kind, metadata, spec };
  // Only a dry run of `apply` gives the warnings, and only a POST refuses a name that is taken.
  const post = <Reply>(path: string, dryRun: boolean): Promise<Reply> =>
    api.call<Reply>('POST', path, { body, query: { dryRun } }).catch(rethrowInFlagTerms(flags));
  const collection = collectionPath(target.plural, target.namespace);
  const planned = await post<Ended>(collection, true);
  const { items } = await post<ApplyResult>('/apply', true);
  for (const warning of items[0]?.warnings ?? []) printStderr(`warning: ${inFlagTerms(flags, warning)}`);
  const created = options.dryRun ? planned : await post<Ended>(collection, false);

  const waits = options.wait && !options.dryRun;
  const ended = waits ? await waitFor<Ended>(api, target, hasCondition('ready'), deadline) : undefined;
  const result = ended ? `completed. ${ended.status.message}` : 'created';
  await printResult(options, ended ?? created, `${describeObjectRef(target)} ${result}${dryRunMark(options)}`);
  return ended;
}
