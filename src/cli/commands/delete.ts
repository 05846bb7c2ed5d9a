import { BACKUP_NOT_ERASED, type EtcdBackup } from '../../api/backup.js';
import type { ClusterEvent } from '../../api/cluster-status.js';
import type { EtcdClusterSet } from '../../api/cluster-set.js';
import type { EtcdCluster } from '../../api/cluster.js';
import type { EtcdUser } from '../../api/user.js';
import { count } from '../../lib/words.js';
import { Api, ignoreNotFound } from '../api.js';
import { conditionOf } from '../conditions.js';
import { requireConsent, type ConsentOptions } from '../confirmation.js';
import { usageError } from '../exit.js';
import { apiPathOf, collectionPath, describeObjectRef, type ObjectRef } from '../object-ref.js';
import { dryRunMark, print, printStderr } from '../output.js';
import { runningSpecOf } from '../running-spec.js';
import { selectTargets, type SelectionOptions } from '../selection.js';
import { timeoutMsOf, UNTIL_DELETED, waitFor } from '../waiting.js';

interface DeletionFlags {
  keepClusters?: boolean;
  purge?: boolean;
  force?: boolean;
}

interface DeletionConsequence {
  outcome?: string;
  /** What is destroyed, if anything is. */
  destroyed?: string;
  /** What stops serving applications, even if its data is kept. */
  stopped?: string;
  /** For a backup: the cluster whose events would say that the store has kept its object. */
  cluster?: string;
}

const OUTCOMES = { RetainData: 'its volumes are kept', Delete: 'its data is destroyed', Orphan: 'it keeps running' };

function policyOf(cluster: EtcdCluster): keyof typeof OUTCOMES {
  const spec = runningSpecOf(cluster);
  return spec.connection ? 'Orphan' : spec.deletionPolicy;
}

async function consequenceOf(
  api: Api,
  target: ObjectRef,
  object: unknown,
  { keepClusters, purge, force }: DeletionFlags,
): Promise<DeletionConsequence> {
  if (target.plural === 'secrets')
    return force ? { destroyed: 'the means to read any backup that needs its key or its password' } : {};
  if (target.plural === 'restores') return {};
  if (target.plural === 'users') {
    const isOpen = conditionOf((object as EtcdUser).status, 'Enforced')?.status === 'False';
    return {
      outcome: isOpen
        ? "so are its Secrets, but etcd's logins are off, so nobody is locked out"
        : 'so are its Secrets. etcd refuses it from now on. A watch that it has open ends when its member restarts: see etcdhub events',
    };
  }
  if (target.plural === 'backupschedules') return { outcome: 'its backups are kept' };
  if (target.plural === 'backuppolicies') return { outcome: 'so are its schedules, and their backups are kept' };
  if (target.plural === 'backups') {
    const { spec, status } = object as EtcdBackup;
    if (!status.objectURL) return {};
    const doomed = purge || spec.deletionPolicy === 'Delete';
    return doomed
      ? { outcome: 'so is its object', destroyed: status.objectURL, cluster: status.cluster }
      : { outcome: `${status.objectURL} is kept` };
  }
  if (target.plural === 'clusters') {
    const policy = policyOf(object as EtcdCluster);
    const hasRun = (object as EtcdCluster).status.clusterId !== undefined;
    return {
      outcome: policy === 'RetainData' && !hasRun ? undefined : OUTCOMES[policy],
      destroyed: policy === 'Delete' ? 'its data' : undefined,
      stopped: policy === 'Orphan' ? undefined : 'its etcd',
    };
  }
  if (keepClusters) return { outcome: 'its clusters keep running' };
  const names = new Set((object as EtcdClusterSet).status.clusters.map(({ name }) => name));
  const inNamespace = await api.listAll<EtcdCluster>(collectionPath('clusters', target.namespace));
  const clusters = inNamespace.filter(
    ({ metadata, status }) => names.has(metadata.name) && conditionOf(status, 'SelectedBySet'),
  );
  const doomed = clusters.filter((cluster) => policyOf(cluster) === 'Delete').length;
  const stopping = clusters.filter((cluster) => policyOf(cluster) !== 'Orphan').length;
  return {
    outcome: `so ${clusters.length === 1 ? 'is its cluster' : `are its ${clusters.length} clusters`}, each by its deletionPolicy`,
    destroyed: doomed > 0 ? `the data of ${count(doomed, 'cluster')}` : undefined,
    stopped: stopping > 0 ? count(stopping, 'cluster') : undefined,
  };
}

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

async function requestDeletion(api: Api, target: ObjectRef, flags: DeletionFlags): Promise<void> {
  const { purge, keepClusters, force } = flags;
  if (purge) await api.call('PATCH', apiPathOf(target), { body: { spec: { deletionPolicy: 'Delete' } } });
  await api.call('DELETE', apiPathOf(target), { query: { keepClusters, force } });
}

async function whatStays(api: Api, { target, cluster: name, destroyed }: Deletion): Promise<string | undefined> {
  if (!name) return undefined;
  const events = await api
    .listAll<ClusterEvent>(`${apiPathOf({ ...target, plural: 'clusters', name })}/events`)
    .catch(ignoreNotFound);
  const event = events?.findLast(
    ({ reason, message }) => reason === BACKUP_NOT_ERASED && message.startsWith(`${destroyed} `),
  );
  return event?.message;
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
  for (const deletion of deletions) {
    const { target } = deletion;
    const isAsync = !options.dryRun && target.plural !== 'secrets' && target.plural !== 'backupschedules';
    if (isAsync && options.wait) await waitFor(api, target, UNTIL_DELETED, deadline);
    const outcome = (isAsync && options.wait && (await whatStays(api, deletion))) || deletion.outcome;
    const state = isAsync && !options.wait ? 'is being deleted' : 'deleted';
    print(`${describeObjectRef(target)} ${state}${outcome ? `; ${outcome}` : ''}${dryRunMark(options)}`);
  }
}
