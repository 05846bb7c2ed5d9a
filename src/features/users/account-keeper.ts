import { Injectable } from '@nestjs/common';
import type { UserLogin } from '../../api/user.js';
import { newPassword, type AuthState } from '../../clients/etcd/users.js';
import type { AuthSession } from '../../core/access/auth-editor.js';
import { blocked, RequeueError } from '../../core/contract/hook-result.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { grantPermissions, keepAccount } from './etcd-accounts.js';
import { SecretDeliverer } from './secret-deliverer.js';
import { UserKeyring } from './user-keyring.js';
import type { Account, RevokedLogin, UserRecord } from './user.entity.js';
import { UserStore } from './user.store.js';
import { nextUsername, ownerOf, usernamesIn } from './usernames.js';

/** For a login that was in a rotation's overlap when the hub lost its database. */
const UNKNOWN_OVERLAP_MS = 3_600_000;

export interface AccountWork {
  user: UserRecord;
  cluster: ClusterRecord;
  login: UserLogin;
  /** Those of the user's namespace. */
  revoked: RevokedLogin[];
}

function revocationOf(
  { namespace, cluster }: UserRecord,
  { username, login }: Pick<Account, 'username' | 'login'>,
  endsAt = new Date(),
): RevokedLogin {
  return { namespace, cluster, username, isCertified: login === 'Certificate', endsAt };
}

/** The user's former logins that still work. */
export function overlapsOf(user: UserRecord, revoked: RevokedLogin[]): RevokedLogin[] {
  return revoked.filter(
    ({ cluster, username, endsAt }) =>
      cluster === user.cluster && ownerOf(username) === user.name && endsAt > new Date(),
  );
}

/** Decides on each user's name and password, stores them, and then has etcd follow. */
@Injectable()
export class AccountKeeper {
  constructor(
    private readonly users: UserStore,
    private readonly keyring: UserKeyring,
    private readonly secrets: SecretDeliverer,
  ) {}

  /** Throws a `RequeueError` if the user cannot log in with what the hub would deliver. */
  async keep(etcd: AuthSession, work: AccountWork): Promise<void> {
    const { user, login, revoked } = work;
    let account = user.account && !user.account.isDoubted ? user.account : await this.open(await etcd.state(), work);
    if (user.rotation || account.login !== login) account = await this.rotate(account, work);
    if (account.password === 'Unknown') account = await this.recoverPassword(await etcd.state(), account, work);
    const password = account.password === 'Unknown' ? undefined : this.keyring.open(user).password;
    const former = overlapsOf(user, revoked).map(({ username }) => username);
    await etcd.settle(
      user.uid,
      [user.spec.permissions, user.spec.root, account.username, password, former],
      async (state) => {
        await keepAccount(state, user, account, password);
        for (const username of former) await grantPermissions(state, user, username);
      },
    );
    if (!password) {
      const cause =
        'etcd has this user from before the hub lost its database, and no delivered Secret has its password';
      throw new RequeueError(
        blocked(
          'PasswordUnknown',
          `${cause}. That password still works. For a new one, run etcdhub rotate-credentials ${user.namespace}/${user.name}`,
        ),
      );
    }
    if (!account.isMade || account.password === 'New')
      await this.users.save(user, { account: { ...account, isMade: true, password: 'Set' } });
  }

  /** Stores that all of a deleted user's logins have ended. */
  async revoke(user: UserRecord): Promise<void> {
    const { account } = user;
    if (!account || account.isRevoked) return;
    await this.users.manager.transaction(async (manager) => {
      await this.users.revoke(manager, revocationOf(user, account));
      await this.users.endOverlaps(manager, user, new Date());
      await this.users.save(user, { account: { ...account, isRevoked: true } }, manager);
    });
  }

  /** Takes over the user that an earlier hub has made, so that its applications stay logged in. */
  private async open(state: AuthState, work: AccountWork): Promise<Account> {
    const { user, login, revoked } = work;
    const isRevoked = (name: string): boolean =>
      revoked.some(({ cluster, username }) => cluster === user.cluster && username === name);
    const [newest, ...older] = usernamesIn(state.roles, user);
    const doubted = user.account;
    const ended = [
      ...older
        .filter((name) => !isRevoked(name))
        .map((username) => revocationOf(user, { username, login }, new Date(Date.now() + UNKNOWN_OVERLAP_MS))),
      ...(doubted && doubted.username !== newest && !older.includes(doubted.username)
        ? [revocationOf(user, doubted)]
        : []),
    ];
    const since = new Date().toISOString();
    if (newest) {
      const found = { username: newest, login, since: doubted?.since ?? since, isMade: true } as const;
      return login === 'Password'
        ? this.store(work, { ...found, password: 'Unknown' }, this.keyring.open(user).password, ended)
        : this.store(work, { ...found, password: 'New' }, newPassword(), ended);
    }
    const certified = [...revoked, ...ended].flatMap(({ isCertified, username }) => (isCertified ? username : []));
    return this.store(
      work,
      { username: nextUsername(user.name, certified), login, since, password: 'New' },
      newPassword(),
      ended,
    );
  }

  /** A certificate ends only with its user, and one user has one password. So both cases need a new name. */
  private rotate(account: Account, work: AccountWork): Promise<Account> {
    const { user, login, revoked } = work;
    const endsAt = new Date(Date.now() + (user.rotation?.overlapMs ?? 0));
    const next = { login, since: new Date().toISOString(), password: 'New' } as const;
    if (account.login === 'Password' && login === 'Password' && !user.rotation?.overlapMs)
      return this.store(work, { ...account, ...next }, newPassword(), [], endsAt);
    const username = nextUsername(
      user.name,
      [account, ...revoked].map((one) => one.username),
    );
    return this.store(work, { ...next, username }, newPassword(), [revocationOf(user, account, endsAt)], endsAt);
  }

  private async recoverPassword(state: AuthState, account: Account, work: AccountWork): Promise<Account> {
    const { user, cluster } = work;
    const delivered = await this.secrets.passwordsOf(user, cluster, account.username);
    for (const password of new Set([...delivered, this.keyring.open(user).password])) {
      if (password && (await state.accepts({ username: account.username, password })) !== false)
        return this.store(work, { ...account, password: 'Set' }, password, []);
    }
    return account;
  }

  /** With `overlapsEndAt` this is a rotation. It updates `work` to match what it stores. */
  private async store(
    { user, revoked }: AccountWork,
    account: Account,
    password: string | undefined,
    ended: RevokedLogin[],
    overlapsEndAt?: Date,
  ): Promise<Account> {
    const sealedKeys = this.keyring.seal(user, overlapsEndAt ? { password } : { ...this.keyring.open(user), password });
    await this.users.manager.transaction(async (manager) => {
      for (const login of ended) await this.users.revoke(manager, login);
      if (overlapsEndAt) await this.users.endOverlaps(manager, user, overlapsEndAt);
      if (overlapsEndAt && user.rotation) await this.users.clearRotation(manager, user);
      await this.users.save(user, { account, sealedKeys }, manager);
    });
    if (ended.length > 0 || overlapsEndAt) revoked.splice(0, Infinity, ...(await this.users.revokedIn(user.namespace)));
    return account;
  }
}
