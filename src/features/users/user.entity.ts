import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { UserLogin, UserSpec, UserStatus } from '../../api/user.js';
import { DeclaredObject } from '../../core/inventory/stored-object.js';

/** The user in etcd. It is stored before etcd is changed. */
export interface Account {
  username: string;
  login: UserLogin;
  /** When the credentials were made. */
  since: string;
  /** etcd has had the user. */
  isMade?: true;
  /** `Unknown`: etcd's user is from a hub that has lost its database. `New`: etcd has yet to be given the password. */
  password: 'Unknown' | 'New' | 'Set';
  /** The row is from a dump, so the credentials may have been rotated since. */
  isDoubted?: true;
  /** The user is being deleted, and `revoked_logins` says so. */
  isRevoked?: true;
  /** A fingerprint of the delegated CA that every member has been seen to accept. */
  trustedCa?: string;
}

/** A Secret that the hub may have written. It is stored before the first write. */
export interface SecretPlace {
  context: string;
  namespace: string;
  name: string;
  /** The context was chosen because the cluster ran there. */
  isFollowing?: true;
  /** The hub has written it, so a namespace that is missing now has been deleted on purpose. */
  wasWritten?: true;
}

@Entity('etcd_users')
export class UserRecord extends DeclaredObject {
  @Column('jsonb') spec!: UserSpec;
  @Column('text') cluster!: string;
  @Column('jsonb', { nullable: true }) account!: Account | null;
  /** See `UserKeys`. */
  @Column('bytea', { name: 'sealed_keys' }) sealedKeys!: Buffer;
  /** A rotation that has been asked for, and not begun. */
  @Column('jsonb', { nullable: true }) rotation!: { askedAt: string; overlapMs: number } | null;
  @Column('jsonb') secrets!: SecretPlace[];
  /** What the last pass found. */
  @Column('jsonb', { nullable: true }) report!: UserStatus | null;
}

/** A user in etcd that must be gone from `endsAt` on, whatever data the cluster is given later. */
@Entity('revoked_logins')
export class RevokedLogin {
  @PrimaryColumn('text') namespace!: string;
  @PrimaryColumn('text') cluster!: string;
  @PrimaryColumn('text') username!: string;
  /** Certificates carry the name. etcd reads no list of revoked ones, so no later user may have it. */
  @Column('boolean', { name: 'is_certified' }) isCertified!: boolean;
  @Column('timestamptz', { name: 'ends_at' }) endsAt!: Date;
}
