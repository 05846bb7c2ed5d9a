import type { StoredBackup } from '../../api/backup.js';
import type { EtcdRestore } from '../../api/restore.js';
import { stampedName } from '../../api/url-template.js';
import { isObject, mergePatch, parseJson } from '../../lib/json.js';
import { Api } from '../api.js';
import { createAndFollow } from '../create-and-follow.js';
import { CommandError, usageError } from '../exit.js';
import { parseObjectRef } from '../object-ref.js';
import { asNumber } from '../options.js';
import { namesLogPoint, pointFlagPaths, type PointOptions } from '../point-options.js';
import { accessOf, isUrl, storedBackupsPath, storeFlagPaths, storeQuery, type StoreOptions } from '../store-options.js';
import type { PlacementOptions } from './backup.js';

export interface RestoreOptions extends PlacementOptions, StoreOptions, PointOptions {
  as: string;
  provider?: string;
  size?: string;
  storageSize?: string;
  tls: boolean;
  skipHashCheck?: boolean;
  spec?: string;
}

const CLUSTER = 'spec.clusterTemplate.spec';

const FLAGS = {
  '--as': 'spec.clusterTemplate.clusterName',
  '--context': `${CLUSTER}.context`,
  '--target-namespace': `${CLUSTER}.targetNamespace`,
  '--size': `${CLUSTER}.size`,
  '--etcd-version': `${CLUSTER}.version`,
  '--storage-size': `${CLUSTER}.storage.size`,
  '--storage-class': `${CLUSTER}.storage.storageClassName`,
  ...storeFlagPaths('spec.source'),
  ...pointFlagPaths('spec.source.'),
  CLUSTER: 'spec.source.cluster',
  BACKUP: 'spec.source',
  'The new cluster': CLUSTER,
};

async function recordedVersion(url: string, namespace: string, options: RestoreOptions): Promise<string> {
  const stored = await new Api(options).listAll<StoredBackup>(storedBackupsPath(namespace), storeQuery(url, options));
  const record = stored.find(({ objectURL }) => objectURL === url);
  if (record) return record.etcdVersion;
  throw new CommandError(
    `No backup is on record at ${url}. Check the URL, or for another tool's snapshot add --etcd-version.`,
  );
}

/** Restores into a new native cluster. `from` is a backup's name, an object's URL, or with a point a cluster's name. */
export async function restore(from: string, options: RestoreOptions): Promise<void> {
  const isOfLog = namesLogPoint(options);
  const backup =
    isUrl(from) && !isOfLog ? undefined : parseObjectRef(isOfLog ? 'clusters' : 'backups', from, options.namespace);
  const implied = backup?.namespace ?? options.namespace;
  const { namespace, name: clusterName } = parseObjectRef('clusters', options.as, implied);
  if (backup && backup.namespace !== namespace)
    throw usageError(
      `${from} is restored within its namespace, ${backup.namespace}. For another, give a backup's URL.`,
    );
  const { provider, context, targetNamespace, size, storageSize, storageClass } = options;
  const more = parseJson(options.spec ?? '{}');
  if (!isObject(more)) throw usageError('--spec must be a JSON object, such as {"args": ["--log-level=warn"]}.');
  const version =
    options.etcdVersion ?? more.version ?? (backup ? undefined : await recordedVersion(from, namespace, options));
  const tls = options.tls ? undefined : { enabled: false };
  const storage = { size: storageSize, storageClassName: storageClass };
  const fromFlags = { provider, context, targetNamespace, version, size: size && asNumber(size), storage, tls };
  // The round trip through JSON drops the flags that were not given.
  const clusterSpec = mergePatch({ provider: 'native', ...more }, parseJson(JSON.stringify(fromFlags)));
  const spec = {
    source: {
      ...(backup ? { [isOfLog ? 'cluster' : 'backup']: backup.name } : { objectURL: from }),
      time: options.time,
      revision: options.revision,
      ...accessOf(options),
      skipHashCheck: options.skipHashCheck,
    },
    clusterTemplate: { clusterName, spec: clusterSpec },
  };
  const metadata = { namespace, name: stampedName(clusterName, new Date()) };
  await createAndFollow<EtcdRestore>({ kind: 'EtcdRestore', metadata, spec }, FLAGS, options);
}
