import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ObjectName } from '../../api/metadata.js';
import { DeclaredStore } from '../../core/inventory/declared.store.js';
import type { SealedColumn } from '../../platform/database/encryption.js';
import { RevokedLogin, UserRecord } from './user.entity.js';

export const SEALED_USER_KEYS: SealedColumn = { table: 'etcd_users', column: 'sealed_keys', place: "'user ' || uid" };

const CLUSTER_NAMES =
  'SELECT namespace, cluster AS name FROM etcd_users UNION SELECT namespace, cluster FROM revoked_logins';

const REVOKE = `
  INSERT INTO revoked_logins AS known (namespace, cluster, username, is_certified, ends_at) VALUES ($1, $2, $3, $4, $5)
  ON CONFLICT (namespace, cluster, username) DO UPDATE
  SET is_certified = known.is_certified OR excluded.is_certified, ends_at = excluded.ends_at`;

const END_OVERLAPS = `
  UPDATE revoked_logins SET ends_at = $4
  WHERE namespace = $1 AND cluster = $2 AND split_part(username, '.', 1) = $3 AND ends_at > $4`;

const CLEAR_ROTATION = 'UPDATE etcd_users SET rotation = nullif(rotation, $2::jsonb) WHERE uid = $1';

@Injectable()
export class UserStore extends DeclaredStore<UserRecord> {
  constructor() {
    super('EtcdUser', UserRecord);
  }

  ofCluster({ namespace, name }: ObjectName): Promise<UserRecord[]> {
    return this.manager.find(UserRecord, { where: { namespace, cluster: name }, order: { name: 'ASC' } });
  }

  /** The clusters that have users, or have had some. */
  clusterNames(): Promise<ObjectName[]> {
    return this.dataSource.query(CLUSTER_NAMES);
  }

  /** The usernames of the namespace's users in every other cluster. */
  async usernamesBeside({ namespace, name }: ObjectName): Promise<string[]> {
    const sql = "SELECT account ->> 'username' AS username FROM etcd_users WHERE namespace = $1 AND cluster <> $2";
    return (await this.dataSource.query<{ username: string }[]>(sql, [namespace, name])).map(
      ({ username }) => username,
    );
  }

  revokedIn(namespace: string): Promise<RevokedLogin[]> {
    return this.manager.findBy(RevokedLogin, { namespace });
  }

  async revoke(
    manager: EntityManager,
    { namespace, cluster, username, isCertified, endsAt }: RevokedLogin,
  ): Promise<void> {
    await manager.query(REVOKE, [namespace, cluster, username, isCertified, endsAt]);
  }

  /** Ends the user's former logins by `endsAt` at the latest. */
  async endOverlaps(manager: EntityManager, { namespace, cluster, name }: UserRecord, endsAt: Date): Promise<void> {
    await manager.query(END_OVERLAPS, [namespace, cluster, name, endsAt]);
  }

  /** Clears the request that `user` shows, and leaves one that has come since. */
  async clearRotation(manager: EntityManager, user: UserRecord): Promise<void> {
    await manager.query(CLEAR_ROTATION, [user.uid, user.rotation]);
    user.rotation = null;
  }
}
