/**
 * The namespaced kinds, in the order in which `apply` stores them: a kind may refer to those before it.
 * `plural` is the word in routes, `topic` the word in change notices and logs, and `table` holds the objects.
 */
export const KINDS = {
  Secret: { plural: 'secrets', topic: 'secret', table: 'secrets' },
  EtcdCluster: { plural: 'clusters', topic: 'cluster', table: 'clusters' },
  EtcdClusterSet: { plural: 'clustersets', topic: 'set', table: 'cluster_sets' },
  EtcdBackup: { plural: 'backups', topic: 'backup', table: 'backups' },
  EtcdBackupSchedule: { plural: 'backupschedules', topic: 'schedule', table: 'backup_schedules' },
  EtcdBackupPolicy: { plural: 'backuppolicies', topic: 'policy', table: 'backup_policies' },
  EtcdRestore: { plural: 'restores', topic: 'restore', table: 'restores' },
  EtcdUser: { plural: 'users', topic: 'user', table: 'etcd_users' },
} as const;

export type KindName = keyof typeof KINDS;
/** The kinds that have a spec and a status, and can be custom resources. */
export type DeclaredKindName = Exclude<KindName, 'Secret'>;
export type DeclaredTopic = (typeof KINDS)[DeclaredKindName]['topic'];

export const DECLARED_KINDS = Object.keys(KINDS).filter((kind) => kind !== 'Secret') as DeclaredKindName[];
export const KIND_NAMES: KindName[] = [...DECLARED_KINDS, 'Secret'];

/** The plural of a kind's custom resource. */
export function resourcePluralOf(kind: DeclaredKindName): string {
  return `etcd${KINDS[kind].plural}`;
}
