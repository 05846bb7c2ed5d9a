import { count } from '../../lib/words.js';
import { Api, ignoreNotFound } from '../api.js';
import { requireConsent, type ConsentOptions } from '../confirmation.js';
import { consequenceOf, type DeletionConsequence, type DeletionFlags } from '../deletion-consequences.js';
import { usageError } from '../exit.js';
import { apiPathOf, describeObjectRef, type ObjectRef } from '../object-ref.js';
import { dryRunMark, print, printStderr } from '../output.js';
import { selectTargets, type SelectionOptions } from '../selection.js';
import { timeoutMsOf, UNTIL_DELETED, waitFor } from '../waiting.js';

export interface DeleteOptions extends SelectionOptions, DeletionFlags, ConsentOptions {
  wait: boolean;
  timeout: string;
  ignoreNotFound?: boolean;
  dryRun?: boolean;
}

type Deletion = DeletionConsequence & { target: ObjectRef };

function checkFlags(targets: ObjectRef[], { keepClusters, purge, force }: DeletionFlags): void {
  const hasOtherThan = (plural: ObjectRef['plural']): boolean => targets.some((target) => target.plural !== plural);
  if (keepClusters && hasOtherThan('clustersets')) throw usageError('--keep-clusters is only for cluster sets.');
  if (purge && hasOtherThan('backups')) throw usageError('--purge is only for backups.');
  if (force && hasOtherThan('secrets')) throw usageError('--force is only for Secrets.');
}

/** Every target is checked before any is deleted, so that a refusal leaves all of them. */
async function plan(api: Api, targets: ObjectRef[], options: DeleteOptions): Promise<Deletion[]> {
  const deletions: Deletion[] = [];
  for (const target of targets) {
    const { force, keepClusters } = options;
    const checking = api.call('DELETE', apiPathOf(target), { query: { dryRun: true, force, keepClusters } });
    const object = await (options.ignoreNotFound ? checking.catch(ignoreNotFound) : checking);
    if (object) deletions.push({ target, ...(await consequenceOf(api, target, object, options)) });
  }
  return deletions;
}

async function confirmEach(deletions: Deletion[], consent: ConsentOptions): Promise<void> {
  for (const { target, destroyed, stopped } of deletions) {
    const deleting = `Deleting ${describeObjectRef(target)}`;
    if (destroyed) await requireConsent(`${deleting} destroys ${destroyed}.`, consent, target.name);
    else if (stopped) await requireConsent(`${deleting} stops ${stopped}. The volumes are kept.`, consent);
  }
}

/** For `--selector` and `--all`. The user has named no object, so every match is listed before the prompt. */
async function confirmAll(deletions: Deletion[], consent: ConsentOptions): Promise<void> {
  if (consent.yes || deletions.length === 0) return;
  for (const { target, destroyed, outcome } of deletions)
    printStderr([describeObjectRef(target), destroyed ? `destroys ${destroyed}` : outcome].filter(Boolean).join(': '));
  const destroys = deletions.some(({ destroyed }) => destroyed);
  const warning = `This deletes ${count(deletions.length, 'object')}${destroys ? ', and destroys data' : ''}.`;
  await requireConsent(warning, consent, destroys ? `delete ${deletions.length}` : undefined);
}

async function requestDeletion(
  api: Api,
  target: ObjectRef,
  { purge, keepClusters, force }: DeletionFlags,
): Promise<void> {
  if (purge) await api.call('PATCH', apiPathOf(target), { body: { spec: { deletionPolicy: 'Delete' } } });
  await api.call('DELETE', apiPathOf(target), { query: { keepClusters, force } });
}

export async function remove(words: string[], options: DeleteOptions): Promise<void> {
  const timeoutMs = timeoutMsOf(options.timeout);
  const { targets, ifEmpty } = await selectTargets(words, options);
  checkFlags(targets, options);
  if (ifEmpty && targets.length === 0) return printStderr(ifEmpty);
  const api = new Api(options);
  // An object that matched a moment ago may have been deleted since.
  const deletions = await plan(api, targets, ifEmpty ? { ...options, ignoreNotFound: true } : options);
  if (!options.dryRun) {
    await (ifEmpty ? confirmAll : confirmEach)(deletions, options);
    for (const { target } of deletions) await requestDeletion(api, target, options).catch(ignoreNotFound);
  }

  const deadline = Date.now() + timeoutMs;
  for (const { target, outcome } of deletions) {
    const isAsync = !options.dryRun && target.plural !== 'secrets' && target.plural !== 'backupschedules';
    if (isAsync && options.wait) await waitFor(api, target, UNTIL_DELETED, deadline);
    const state = isAsync && !options.wait ? 'is being deleted' : 'deleted';
    print(`${describeObjectRef(target)} ${state}${outcome ? `; ${outcome}` : ''}${dryRunMark(options)}`);
  }
}
