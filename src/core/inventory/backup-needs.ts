import type { EntityManager } from 'typeorm';
import type { ObjectName } from '../../api/metadata.js';

export interface KeyUse {
  backups: number;
  oldest: Date | null;
}

/** What stored backups still need of the core's records. The feature that takes backups provides it. */
export abstract class BackupNeeds {
  /** The backups that cannot be read without the encryption key in this Secret. */
  abstract keyUse(manager: EntityManager, secret: ObjectName): Promise<KeyUse>;
  /** Whether a lineage has backups. It takes and returns SQL, so that the check can be part of a DELETE. */
  abstract hasLineageSql(namespace: string, lineageId: string): string;
  /** A name's `RecoveryWindow[]` as JSON, or NULL. It takes and returns SQL, so that a cluster is read in one query. */
  abstract windowsSql(namespace: string, name: string): string;
}
