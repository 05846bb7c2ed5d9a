import type { EtcdBackup, StoredBackup } from '../../resources/backup.js';
import type { EtcdRestore } from '../../resources/restore.js';
import { stampedName } from '../../resources/url-template.js';
import { Api, ignoreNotFound, type ServerOptions } from '../api.js';
import { backupTable, storedBackupTable } from '../backup-tables.js';
import { CommandError, usageError } from '../exit.js';
import { noneFound } from '../listing.js';
import type { WatchOptions } from '../live-list.js';
import { dryRunMark, print, printData, remark } from '../output.js';
import { refusedFlags, runToEnd, type RunOptions } from '../running.js';
import { checkNames, namespaceOf, type Scope } from '../scope.js';
import { accessOf, isUrl, storedBackupsPath, storeQuery, type StoreOptions } from '../store-options.js';
import { collectionPath, describeTarget, parseTarget, pathOf, type Target } from '../targets.js';
import { deadlineOf, waitFor } from '../waiting.js';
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

export function backupTarget(name: string, { namespace }: Options): Target {
  return parseTarget('backups', name, namespace);
}

export async function create(cluster: string, options: CreateOptions): Promise<void> {
  const { namespace, name: source } = parseTarget('clusters', cluster, options.namespace);
  const name = options.name ?? stampedName(source, new Date());
  const compression = options.compress ? 'gzip' : undefined;
  const spec = {
    source: { cluster: source },
    destination: { objectURLTemplate: options.to, compression, ...accessOf(options) },
  };
  const backup = await runToEnd<EtcdBackup>(
    { kind: 'EtcdBackup', metadata: { namespace, name }, spec },
    CREATE_FLAGS,
    options,
  );
  if (backup?.status.flag) remark(`warning: ${backup.status.flag.message}, so it does not count as a good backup.`);
}

type BackupListOptions = ServerOptions & Scope & StoreOptions & WatchOptions;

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
  const cluster = where ? parseTarget('clusters', where, options.namespace) : undefined;
  const namespace = cluster?.namespace ?? namespaceOf(options);
  const api = new Api(options);
  const query = { cluster: cluster?.name, labelSelector: options.selector };
  const read = (): Promise<EtcdBackup[]> => api.listAll(collectionPath('backups', namespace), query);
  return listOrWatch({ table: backupTable, ifEmpty: noneFound('backups', namespace), read }, options);
}

export async function verify(name: string, options: VerifyOptions): Promise<void> {
  const { context, targetNamespace, etcdVersion: version, storageClass: storageClassName } = options;
  const deadline = deadlineOf(options.timeout);
  const target = backupTarget(name, options);
  const api = new Api(options);
  const body = { context, targetNamespace, version, storage: { storageClassName } };
  const started = await api
    .call<EtcdBackup>('POST', `${pathOf(target)}/verify`, { body, query: { dryRun: options.dryRun } })
    .catch(refusedFlags(VERIFY_FLAGS));
  if (options.dryRun) {
    if (options.output !== 'table') return printData(options.output, started);
    return print(`${describeTarget(target)} is in a drill${dryRunMark(options)}`);
  }
  const restorePath = pathOf({ ...target, plural: 'restores', name: started.status.drill?.restore ?? '' });

  const untilEnded = async ({ status }: EtcdBackup): Promise<EtcdRestore['status']['progress'] | string> => {
    if (status.drill?.phase !== 'Running') return undefined;
    const restore = await api.call<EtcdRestore>('GET', restorePath).catch(ignoreNotFound);
    return restore ? (restore.status.progress ?? restore.status.message) : 'Recording the result';
  };
  const backup = (options.wait && (await waitFor<EtcdBackup>(api, target, untilEnded, deadline))) || started;
  const { phase, message, durationSeconds } = backup.status.drill ?? {};
  if (options.output !== 'table') await printData(options.output, backup);
  if (phase === 'Failed') throw new CommandError(`${describeTarget(target)} failed its drill. ${message}`);
  if (options.output === 'table')
    print(
      `${describeTarget(target)} ${phase === 'Passed' ? `passed its drill in ${durationSeconds}s` : 'is in a drill'}. ${message}`,
    );
}

export async function accept(name: string, options: Options & { dryRun?: boolean }): Promise<void> {
  const target = backupTarget(name, options);
  await new Api(options).call('POST', `${pathOf(target)}/accept`, { query: { dryRun: options.dryRun } });
  print(`${describeTarget(target)} counts as a good backup${dryRunMark(options)}`);
}
