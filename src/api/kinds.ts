/** The namespaced kinds, each with the word for it in routes. */
export const PLURAL_OF_KIND = {
  EtcdCluster: 'clusters',
  EtcdClusterSet: 'clustersets',
  EtcdBackup: 'backups',
  EtcdBackupSchedule: 'backupschedules',
  EtcdRestore: 'restores',
  Secret: 'secrets',
} as const;

export type KindName = keyof typeof PLURAL_OF_KIND;

/** The kinds that have a spec and a status, and can be custom resources. */
export type DeclaredKindName = Exclude<KindName, 'Secret'>;

export const KIND_NAMES = Object.keys(PLURAL_OF_KIND) as KindName[];
