import type { EtcdBackup, StoredBackup } from '../../api/backup.js';
import type { EtcdRestore } from '../../api/restore.js';
import { stampedName } from '../../api/url-template.js';
import { Api, ignoreNotFound, type ServerOptions } from '../api.js';
import { backupTable, storedBackupTable } from '../backup-tables.js';
import { createAndFollow, rethrowInFlagTerms, type RunOptions } from '../create-and-follow.js';
import { CommandError, usageError } from '../exit.js';
import { noneFound } from '../listing.js';
import { apiPathOf, collectionPath, describeObjectRef, parseObjectRef, type ObjectRef } from '../object-ref.js';
import { dryRunMark, print, printData, printStderr } from '../output.js';
import { checkNames, namespaceOf, type ScopeFlags } from '../scope.js';
import { accessOf, isUrl, storedBackupsPath, storeQuery, type StoreOptions } from '../store-options.js';
import { deadlineOf, waitFor } from '../waiting.js';
import type { WatchOptions } from '../watch-printer.js';
import { listOrWatch } from '../watching.js';

export interface CreateOptions extends RunOptions, StoreOptions {
  to: string;
  name?: string;
  compress?: boolean;
}

export interface VerifyOptions extends RunOptions {
  context?: string;
  targetNamespace?: string;
  etcdVersion?: string;
  storageClass?: string;
}

type Options = ServerOptions & { namespace?: string };

const CREATE_FLAGS = {
  '--name': 'metadata.name',
  CLUSTER: 'spec.source',
  '--to': 'spec.destination.objectURLTemplate',
  '--secret': 'spec.destination.secretRef',
  '--endpoint': 'spec.destination.endpoint',
  '--region': 'spec.destination.region',
  '--encryption-secret': 'spec.destination.encryption',
};

const VERIFY_FLAGS = {
  '--context': 'context',
  '--target-namespace': 'targetNamespace',
  '--etcd-version': 'version',
  '--storage-class': 'storage',
};

export function backupRef(name: string, { namespace }: Options): ObjectRef {
  return parseObjectRef('backups', name, namespace);
}

export async function create(cluster: string, options: CreateOptions): Promise<void> {
  const { namespace, name: source } = parseObjectRef('clusters', cluster, options.namespace);
  const name = options.name ?? stampedName(source, new Date());
  const compression = options.compress ? 'gzip' : undefined;
  const spec = {
    source: { cluster: source },
    destination: { objectURLTemplate: options.to, compression, ...accessOf(options) },
  };
  const backup = await createAndFollow<EtcdBackup>(
    { kind: 'EtcdBackup', metadata: { namespace, name }, spec },
    CREATE_FLAGS,
    options,
  );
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

export async function verify(name: string, options: VerifyOptions): Promise<void> {
  const { context, targetNamespace, etcdVersion: version, storageClass: storageClassName } = options;
  const deadline = deadlineOf(options.timeout);
  const target = backupRef(name, options);
  const api = new Api(options);
  const body = { context, targetNamespace, version, storage: { storageClassName } };
  const started = await api
    .call<EtcdBackup>('POST', `${apiPathOf(target)}/verify`, { body, query: { dryRun: options.dryRun } })
    .catch(rethrowInFlagTerms(VERIFY_FLAGS));
  if (options.dryRun) {
    if (options.output !== 'table') return printData(options.output, started);
    return print(`${describeObjectRef(target)} is in a drill${dryRunMark(options)}`);
  }
  const restorePath = apiPathOf({ ...target, plural: 'restores', name: started.status.drill?.restore ?? '' });

  const untilEnded = async ({ status }: EtcdBackup): Promise<EtcdRestore['status']['progress'] | string> => {
    if (status.drill?.phase !== 'Running') return undefined;
    const restore = await api.call<EtcdRestore>('GET', restorePath).catch(ignoreNotFound);
    return restore ? (restore.status.progress ?? restore.status.message) : 'Recording the result';
  };
  const backup = (options.wait && (await waitFor<EtcdBackup>(api, target, untilEnded, deadline))) || started;
  const { phase, message, durationSeconds } = backup.status.drill ?? {};
  if (options.output !== 'table') await printData(options.output, backup);
  if (phase === 'Failed') throw new CommandError(`${describeObjectRef(target)} failed its drill. ${message}`);
  if (options.output === 'table')
    print(
      `${describeObjectRef(target)} ${phase === 'Passed' ? `passed its drill in ${durationSeconds}s` : 'is in a drill'}. ${message}`,
    );
}

export async function accept(name: string, options: Options & { dryRun?: boolean }): Promise<void> {
  const target = backupRef(name, options);
  await new Api(options).call('POST', `${apiPathOf(target)}/accept`, { query: { dryRun: options.dryRun } });
  print(`${describeObjectRef(target)} counts as a good backup${dryRunMark(options)}`);
}
