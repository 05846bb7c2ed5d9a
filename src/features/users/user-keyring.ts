import { Injectable } from '@nestjs/common';
import type { UserCredentials } from '../../api/user.js';
import type { Vault } from '../../core/contract/scope.js';
import { Cipher } from '../../platform/database/cipher.js';
import type { UserRecord } from './user.entity.js';
import { UserStore } from './user.store.js';

/** What is secret of a user. */
export interface UserKeys {
  /** A user with a certificate has one too, which only the hub knows, for `connect`. */
  password?: string;
  /** As last given to applications. */
  credentials?: UserCredentials;
  /** What the cluster's CA keeps for the user. */
  issued?: Record<string, unknown>;
}

function placeOf({ uid }: Pick<UserRecord, 'uid'>): string {
  return `user ${uid}`;
}

/** Keeps each user's keys encrypted in its row, so that they outlast its cluster. */
@Injectable()
export class UserKeyring {
  constructor(
    private readonly cipher: Cipher,
    private readonly users: UserStore,
  ) {}

  open(user: UserRecord): UserKeys {
    return this.cipher.open(placeOf(user), user.sealedKeys);
  }

  seal(user: Pick<UserRecord, 'uid'>, keys: UserKeys): Buffer {
    return this.cipher.seal(placeOf(user), keys);
  }

  async save(user: UserRecord, changes: UserKeys): Promise<void> {
    user.sealedKeys = this.seal(user, { ...this.open(user), ...changes });
    await this.users.saveQuietly(user.uid, { sealedKeys: user.sealedKeys });
  }

  vaultOf(user: UserRecord): Vault {
    return {
      read: <T>(name: string) => Promise.resolve(this.open(user).issued?.[name] as T | undefined),
      write: (name, value) => this.save(user, { issued: { ...this.open(user).issued, [name]: value } }),
    };
  }
}
