import { Injectable } from '@nestjs/common';
import { parseObjectUrl, RECORD_SUFFIX } from '../../api/object-url.js';
import { FileStore } from '../../clients/storage/file-store.js';
import { ClusterStore } from '../../core/inventory/clusters/cluster.store.js';
import { mayHaveLeftovers, type BackupRecord } from './backup.entity.js';
import { BackupStore } from './backup.store.js';
import { ObjectStoreOpener, storeLocationOf } from './object-store-opener.js';
import { readBackupRecordFile, type StoredSnapshot } from './stored-snapshot.js';

/** Holds a folder for each namespace, in which no other namespace can write. It is not a valid namespace name. */
const PRIVATE = '_namespaces';

export function privateFolderOf(namespace: string): string {
  return `${PRIVATE}/${namespace}/`;
}

async function isBlockedByOthers({ store, key, signal }: StoredSnapshot, namespace: string): Promise<boolean> {
  if (!(store instanceof FileStore)) return false;
  const obstacle = (await store.obstacleTo(key)) ?? (await store.obstacleTo(key + RECORD_SUFFIX));
  if (!obstacle) return false;
  // A folder does not say who made it.
  if (obstacle.isFolder) return true;
  const isAtPath = obstacle.key.startsWith(key);
  const record = await readBackupRecordFile(store, isAtPath ? key : obstacle.key, signal);
  return typeof record === 'object' ? record.backup.namespace !== namespace : !isAtPath;
}

/** All namespaces write `file://` backups to one folder, at paths of their own choice. This class avoids clashes. */
@Injectable()
export class BackupPathGuard {
  constructor(
    private readonly stores: ObjectStoreOpener,
    private readonly backups: BackupStore,
    private readonly clusters: ClusterStore,
  ) {}

  /** Sends a backup to its namespace's private folder if its path is blocked, or if it would block another namespace. */
  async relocateIfClashing(backup: BackupRecord, signal: AbortSignal): Promise<void> {
    const { namespace, objectUrl } = backup;
    const { scheme, key } = parseObjectUrl(objectUrl);
    const privateFolder = privateFolderOf(namespace);
    if (scheme !== 'file' || key.startsWith(privateFolder) || mayHaveLeftovers(backup)) return;
    const mustRelocate =
      (await this.isNeededByOthers(key, namespace)) ||
      (await this.stores.use(storeLocationOf(backup), signal, (object) => isBlockedByOthers(object, namespace)));
    if (mustRelocate) await this.backups.save(backup, { objectUrl: `file:///${privateFolder}${key}` });
  }

  /** By default a cluster's backups go to the folder NAMESPACE/CLUSTER. Some file systems ignore case. */
  private async isNeededByOthers(key: string, own: string): Promise<boolean> {
    const [namespace, name, ...deeper] = key.toLowerCase().split('/');
    if (namespace === PRIVATE) return true;
    if (namespace === own || deeper.length > 0) return false;
    return (await this.clusters.keys(name ? { namespace, name } : { namespace })).length > 0;
  }
}
