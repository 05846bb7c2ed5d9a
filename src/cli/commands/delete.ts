import type { EtcdBackup } from '../../resources/backup.js';
import type { EtcdClusterSet } from '../../resources/cluster-set.js';
import type { EtcdCluster } from '../../resources/cluster.js';
import { findCondition } from '../../resources/conditions.js';
import { count } from '../../support/words.js';
import { Api, isNotFound, type ServerOptions } from '../api.js';
import { ask } from '../confirmation.js';
import { CommandError, usageError } from '../exit.js';
import { print } from '../output.js';
import { selectTargets, type Selection } from '../selection.js';
import { describeTarget, pathOf, type Target } from '../targets.js';
import { deadlineOf, DELETED, waitFor } from '../waiting.js';

export interface DeleteOptions extends ServerOptions, Selection {
  yes?: boolean;
  wait: boolean;
  timeout: string;
  ignoreNotFound?: boolean;
  keepClusters?: boolean;
  purge?: boolean;
  force?: boolean;
}

interface Consequence {
  outcome?: string;
  /** What is destroyed, if anything is. */
  destroyed?: string;
}

const OUTCOMES = { RetainData: 'its volumes are kept', Delete: 'its data is destroyed', Orphan: 'it keeps running' };

function policyOf({ spec }: EtcdCluster): keyof typeof OUTCOMES {
  return spec.connection ? 'Orphan' : spec.deletionPolicy;
}

async function consequenceOf(
  api: Api,
  target: Target,
  object: unknown,
  { keepClusters, purge }: DeleteOptions,
): Promise<Consequence> {
  if (target.plural === 'secrets' || target.plural === 'restores') return {};
  if (target.plural === 'backupschedules') return { outcome: 'its backups are kept' };
  if (target.plural === 'backups') {
    const { spec, status } = object as EtcdBackup;
    if (!status.objectURL) return {};
    const doomed = purge || spec.deletionPolicy === 'Delete';
    return doomed
      ? { outcome: 'so is its object', destroyed: status.objectURL }
      : { outcome: `${status.objectURL} is kept` };
  }
  if (target.plural === 'clusters') {
    const policy = policyOf(object as EtcdCluster);
    return { outcome: OUTCOMES[policy], destroyed: policy === 'Delete' ? 'its data' : undefined };
  }
  if (keepClusters) return { outcome: 'its clusters keep running' };
  const names = new Set((object as EtcdClusterSet).status.clusters.map(({ name }) => name));
  const inNamespace = await api.listAll<EtcdCluster>(`/namespaces/${encodeURIComponent(target.namespace)}/clusters`);
  const clusters = inNamespace.filter(
    ({ metadata, status }) => names.has(metadata.name) && findCondition(status.conditions, 'SelectedBySet'),
  );
  const doomed = clusters.filter((cluster) => policyOf(cluster) === 'Delete').length;
  return {
    outcome: `so ${clusters.length === 1 ? 'is its cluster' : `are its ${clusters.length} clusters`}, each by its deletionPolicy`,
    destroyed: doomed > 0 ? `the data of ${count(doomed, 'cluster')}` : undefined,
  };
}

async function confirmDestruction(target: Target, destroyed: string): Promise<void> {
  const warning = `Deleting ${describeTarget(target)} destroys ${destroyed} (deletionPolicy: Delete).`;
  if (!process.stdin.isTTY) throw new CommandError(`${warning} Add --yes to go on. Nothing was deleted.`);
  const answer = await ask(`${warning} Type its name to go on: `);
  if (answer !== target.name) throw new CommandError('That is not its name. Nothing was deleted.');
}

export async function remove(words: string[], options: DeleteOptions): Promise<void> {
  const deadline = deadlineOf(options.timeout);
  const targets = await selectTargets(words, options);
  const { keepClusters, force } = options;
  if (keepClusters && targets.some(({ plural }) => plural !== 'clustersets'))
    throw usageError('--keep-clusters is only for cluster sets.');
  if (options.purge && targets.some(({ plural }) => plural !== 'backups'))
    throw usageError('--purge is only for backups.');
  if (force && targets.some(({ plural }) => plural !== 'secrets')) throw usageError('--force is only for Secrets.');
  const api = new Api(options);

  // Every target is checked before any is deleted, so that a refusal leaves all of them.
  const checked: { target: Target; outcome?: string }[] = [];
  for (const target of targets) {
    const object = await api
      .call('DELETE', pathOf(target), { query: { dryRun: true, force } })
      .catch((error: unknown) => {
        if (!options.ignoreNotFound || !isNotFound(error)) throw error;
      });
    if (!object) continue;
    const { outcome, destroyed } = await consequenceOf(api, target, object, options);
    if (destroyed && !options.yes) await confirmDestruction(target, destroyed);
    checked.push({ target, outcome });
  }

  for (const { target } of checked) {
    if (options.purge) await api.call('PATCH', pathOf(target), { body: { spec: { deletionPolicy: 'Delete' } } });
    await api.call('DELETE', pathOf(target), { query: { keepClusters, force } });
  }
  for (const { target, outcome } of checked) {
    const lingers = target.plural !== 'secrets' && target.plural !== 'backupschedules';
    if (lingers && options.wait) await waitFor(api, target, DELETED, deadline);
    print(
      `${describeTarget(target)} ${lingers && !options.wait ? 'is being deleted' : 'deleted'}${outcome ? `; ${outcome}` : ''}`,
    );
  }
}
