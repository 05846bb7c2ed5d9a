import type { EtcdBackup, StoredBackup } from '../../api/backup.js';
import type { EtcdRestore } from '../../api/restore.js';
import { stampedName } from '../../api/url-template.js';
import { Api, ignoreNotFound, type ChangeFlags, type ServerOptions } from '../api.js';
import { backupTable, storedBackupTable } from '../backup-tables.js';
import { createAndFollow, rethrowInFlagTerms, type RunOptions } from '../create-and-follow.js';
import { CommandError, usageError } from '../exit.js';
import { noneFound } from '../listing.js';
import { apiPathOf, collectionPath, describeObjectRef, parseObjectRef } from '../object-ref.js';
import { dryRunMark, print, printData, printResult, printStderr } from '../output.js';
import { checkNames, namespaceOf, type ScopeFlags } from '../scope.js';
import { accessOf, isUrl, storedBackupsPath, storeFlagPaths, storeQuery, type StoreOptions } from '../store-options.js';
import { deadlineOf, waitFor } from '../waiting.js';
import { listOrWatch, type WatchOptions } from '../watching.js';

export interface CreateOptions extends RunOptions, StoreOptions {
  to: string;
  name?: string;
  compress?: boolean;
}

export interface PlacementOptions extends RunOptions {
  context?: string;
  targetNamespace?: string;
  etcdVersion?: string;
  storageClass?: string;
}

const CREATE_FLAGS = {
  '--name': 'metadata.name',
  CLUSTER: 'spec.source',
  '--to': 'spec.destination.objectURLTemplate',
  ...storeFlagPaths('spec.destination'),
};

const VERIFY_FLAGS = {
  '--context': 'context',
  '--target-namespace': 'targetNamespace',
  '--etcd-version': 'version',
  '--storage-class': 'storage',
};

export async function create(cluster: string, options: CreateOptions): Promise<void> {
  const { namespace, name: source } = parseObjectRef('clusters', cluster, options.namespace);
  const name = options.name ?? stampedName(source, new Date());
  const compression = options.compress ? 'gzip' : undefined;
  const spec = {
    source: { cluster: source },
    destination: { objectURLTemplate: options.to, compression, ...accessOf(options) },
  };
  const metadata = { namespace, name };
  const backup = await createAndFollow<EtcdBackup>({ kind: 'EtcdBackup', metadata, spec }, CREATE_FLAGS, options);
  if (backup?.status.flag)
    printStderr(`warning: ${backup.status.flag.message}, so it does not count as a good backup.`);
}

type BackupListOptions = ServerOptions & ScopeFlags & StoreOptions & WatchOptions;

function listStored(url: string, options: BackupListOptions): Promise<void> {
  if (options.selector || options.allNamespaces)
    throw usageError('A store is read from one namespace, and keeps no labels. Remove -l and -A, or the URL.');
  const api = new Api(options);
  const read = (): Promise<StoredBackup[]> =>
    api.listAll(storedBackupsPath(options.namespace), storeQuery(url, options));
  return listOrWatch({ table: storedBackupTable, ifEmpty: noneFound('backups'), read }, options);
}

/** `where` is a cluster's name, or a URL prefix in a store. */
export function list(where: string | undefined, options: BackupListOptions): Promise<void> {
  if (where && isUrl(where)) return listStored(where, options);
  // The selector matches the backups' labels, so it may be combined with a cluster's name.
  checkNames(where ? [where] : [], { allNamespaces: options.allNamespaces });
  const cluster = where ? parseObjectRef('clusters', where, options.namespace) : undefined;
  const namespace = cluster?.namespace ?? namespaceOf(options);
  const api = new Api(options);
  const query = { cluster: cluster?.name, labelSelector: options.selector };
  const read = (): Promise<EtcdBackup[]> => api.listAll(collectionPath('backups', namespace), query);
  return listOrWatch({ table: backupTable, ifEmpty: noneFound('backups', namespace), read }, options);
}

export async function verify(name: string, options: PlacementOptions): Promise<void> {
  const { context, targetNamespace, etcdVersion: version, storageClass: storageClassName } = options;
  const deadline = deadlineOf(options.timeout);
  const target = parseObjectRef('backups', name, options.namespace);
  const api = new Api(options);
  const body = { context, targetNamespace, version, storage: { storageClassName } };
  const started = await api
    .call<EtcdBackup>('POST', `${apiPathOf(target)}/verify`, { body, query: { dryRun: options.dryRun } })
    .catch(rethrowInFlagTerms(VERIFY_FLAGS));
  if (options.dryRun)
    return printResult(options, started, `${describeObjectRef(target)} is in a drill${dryRunMark(options)}`);
  const restorePath = apiPathOf({ ...target, plural: 'restores', name: started.status.drill?.restore ?? '' });

  const untilEnded = async ({ status }: EtcdBackup): Promise<EtcdRestore['status']['progress'] | string> => {
    if (status.drill?.phase !== 'Running') return undefined;
    const restore = await api.call<EtcdRestore>('GET', restorePath).catch(ignoreNotFound);
    return restore ? (restore.status.progress ?? restore.status.message) : 'Recording the result';
  };
  const backup = (options.wait && (await waitFor<EtcdBackup>(api, target, untilEnded, deadline))) || started;
  const { phase, message, durationSeconds } = backup.status.drill ?? {};
  const result = phase === 'Passed' ? `passed its drill in ${durationSeconds}s` : 'is in a drill';
  if (phase !== 'Failed') return printResult(options, backup, `${describeObjectRef(target)} ${result}. ${message}`);
  if (options.output !== 'table') await printData(options.output, backup);
  throw new CommandError(`${describeObjectRef(target)} failed its drill. ${message}`);
}

export async function accept(name: string, options: ChangeFlags): Promise<void> {
  const target = parseObjectRef('backups', name, options.namespace);
  await new Api(options).call('POST', `${apiPathOf(target)}/accept`, { query: { dryRun: options.dryRun } });
  print(`${describeObjectRef(target)} counts as a good backup${dryRunMark(options)}`);
}
