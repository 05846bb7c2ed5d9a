import type { EtcdBackup } from '../api/backup.js';
import type { EtcdClusterSet } from '../api/cluster-set.js';
import type { EtcdCluster } from '../api/cluster.js';
import { count } from '../lib/words.js';
import type { Api } from './api.js';
import { conditionOf } from './conditions.js';
import { collectionPath, type ObjectRef } from './object-ref.js';
import { runningSpecOf } from './running-spec.js';

export interface DeletionFlags {
  keepClusters?: boolean;
  purge?: boolean;
  force?: boolean;
}

export interface DeletionConsequence {
  outcome?: string;
  /** What is destroyed, if anything is. */
  destroyed?: string;
  /** What stops serving applications, even if its data is kept. */
  stopped?: string;
}

const OUTCOMES = { RetainData: 'its volumes are kept', Delete: 'its data is destroyed', Orphan: 'it keeps running' };

function policyOf(cluster: EtcdCluster): keyof typeof OUTCOMES {
  const spec = runningSpecOf(cluster);
  return spec.connection ? 'Orphan' : spec.deletionPolicy;
}

export async function consequenceOf(
  api: Api,
  target: ObjectRef,
  object: unknown,
  { keepClusters, purge, force }: DeletionFlags,
): Promise<DeletionConsequence> {
  if (target.plural === 'secrets') return force ? { destroyed: 'the means to read any backup that it encrypts' } : {};
  if (target.plural === 'restores') return {};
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
