import type { EtcdBackup, StoredBackup } from '../../resources/backup.js';
import type { EtcdRestore } from '../../resources/restore.js';
import { stampedName } from '../../resources/url-template.js';
import { Api, isNotFound, type ServerOptions } from '../api.js';
import { backupTable, storedBackupTable } from '../backup-tables.js';
import { CommandError } from '../exit.js';
import { print, printData, printList, remark, type OutputFormat } from '../output.js';
import { refusedFlags, runToEnd, type RunOptions } from '../running.js';
import { accessOf, isUrl, storedBackupsPath, storeQuery, type StoreOptions } from '../store-options.js';
import { describeTarget, parseName, pathOf, type Target } from '../targets.js';
import { deadlineOf, waitFor } from '../waiting.js';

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
  return { plural: 'backups', ...parseName(name, namespace) };
}

export async function create(cluster: string, options: CreateOptions): Promise<void> {
  const { namespace, name: source } = parseName(cluster, options.namespace);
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

/** `where` is a cluster, or the start of some URLs. */
export async function list(
  where: string | undefined,
  options: Options & StoreOptions & { output: OutputFormat },
): Promise<void> {
  const api = new Api(options);
  if (where && isUrl(where)) {
    const stored = await api.listAll<StoredBackup>(storedBackupsPath(options.namespace), storeQuery(where, options));
    return printList(options.output, stored, storedBackupTable, 'backups');
  }
  const { namespace, name: cluster } = where ? parseName(where, options.namespace) : { ...options, name: undefined };
  const path = namespace ? `/namespaces/${encodeURIComponent(namespace)}/backups` : '/backups';
  return printList(options.output, await api.listAll<EtcdBackup>(path, { cluster }), backupTable, 'backups');
}

export async function verify(name: string, options: VerifyOptions): Promise<void> {
  const { context, targetNamespace, etcdVersion: version, storageClass: storageClassName } = options;
  const deadline = deadlineOf(options.timeout);
  const target = backupTarget(name, options);
  const api = new Api(options);
  const body = { context, targetNamespace, version, storage: { storageClassName } };
  const started = await api
    .call<EtcdBackup>('POST', `${pathOf(target)}/verify`, { body })
    .catch(refusedFlags(VERIFY_FLAGS));
  const restorePath = pathOf({ ...target, plural: 'restores', name: started.status.drill?.restore ?? '' });

  const untilEnded = async ({ status }: EtcdBackup): Promise<EtcdRestore['status']['progress'] | string> => {
    if (status.drill?.phase !== 'Running') return undefined;
    const restore = await api.call<EtcdRestore>('GET', restorePath).catch((error: unknown) => {
      if (!isNotFound(error)) throw error;
    });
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

export async function accept(name: string, options: Options): Promise<void> {
  const target = backupTarget(name, options);
  await new Api(options).call('POST', `${pathOf(target)}/accept`);
  print(`${describeTarget(target)} counts as a good backup`);
}
