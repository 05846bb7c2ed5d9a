import type { IPermission } from 'etcd3';
import { randomBytes } from 'node:crypto';
import type { Login } from './credentials.js';
import { isEtcdError } from './errors.js';
import { QUICK_TIMEOUT_MS } from './maintenance.js';
import type { EtcdCaller } from './member-client.js';
import type { EtcdCalls } from './protocol.js';

/** etcd's logins cannot be on without a user of this name that has the role of this name. */
export const ROOT = 'root';

/** Letters and digits only, so that it needs no quoting in a URL, a shell or a config file. */
export function newPassword(): string {
  return randomBytes(20).toString('hex');
}

function isSameRange(a: IPermission, b: IPermission): boolean {
  return a.key.equals(b.key) && a.range_end.equals(b.range_end);
}

/** etcd reads a range's end of one zero byte as no end at all. */
function covers(outer: IPermission, inner: IPermission): boolean {
  const isEndless = ({ range_end }: IPermission): boolean => range_end.equals(Buffer.of(0));
  const endsInside = isEndless(outer) || (!isEndless(inner) && inner.range_end.compare(outer.range_end) <= 0);
  return outer.key.compare(inner.key) <= 0 && endsInside;
}

/** An etcd's users and roles, as listed once and changed since. Each method changes only what differs. */
export class AuthState {
  /** What this has changed, one line each. */
  readonly changes: string[] = [];
  /** By how much those changes have raised etcd's auth revision. */
  revisions = 0;

  private constructor(
    private readonly member: EtcdCaller,
    readonly users: Set<string>,
    readonly roles: Set<string>,
    /** Runs before each change that takes keys out of a user's reach. */
    readonly beforeRevoking?: () => Promise<void>,
  ) {}

  static async read(member: EtcdCaller, beforeRevoking?: () => Promise<void>): Promise<AuthState> {
    const { users } = await member.call('Auth/UserList', {}, QUICK_TIMEOUT_MS);
    const { roles } = await member.call('Auth/RoleList', {}, QUICK_TIMEOUT_MS);
    return new AuthState(member, new Set(users), new Set(roles), beforeRevoking);
  }

  async rolesOf(name: string): Promise<string[]> {
    return (await this.member.call('Auth/UserGet', { name }, QUICK_TIMEOUT_MS)).roles;
  }

  /** A user that etcd made without a password could never be given one. Resolves to true if the user is new. */
  async addUser(name: string, password = newPassword()): Promise<boolean> {
    if (this.users.has(name)) return false;
    await this.change('Auth/UserAdd', { name, password });
    this.users.add(name);
    this.changes.push(`made the user ${name}`);
    return true;
  }

  async deleteUser(name: string): Promise<void> {
    if (!this.users.has(name)) return;
    await this.beforeRevoking?.();
    await this.change('Auth/UserDelete', { name });
    this.users.delete(name);
    this.changes.push(`deleted the user ${name}`);
  }

  /** `undefined` while the logins are off, since etcd then checks no password. */
  async accepts({ username: name, password }: Login): Promise<boolean | undefined> {
    try {
      await this.member.call('Auth/Authenticate', { name, password }, QUICK_TIMEOUT_MS);
      return true;
    } catch (error) {
      if (isEtcdError(error, /authentication is not enabled/)) return undefined;
      if (isEtcdError(error, /authentication failed/)) return false;
      throw error;
    }
  }

  /** This also ends the user's sessions. */
  async setPassword({ username: name, password }: Login): Promise<void> {
    await this.change('Auth/UserChangePassword', { name, password });
    this.changes.push(`set the password of ${name}`);
  }

  async grantRoles(user: string, wanted: string[], { revokesOthers = false } = {}): Promise<void> {
    const held = await this.rolesOf(user);
    for (const role of wanted.filter((one) => !held.includes(one))) {
      await this.change('Auth/UserGrantRole', { user, role });
      this.changes.push(`gave ${user} the role ${role}`);
    }
    for (const role of revokesOthers ? held.filter((one) => !wanted.includes(one)) : []) {
      await this.beforeRevoking?.();
      await this.change('Auth/UserRevokeRole', { name: user, role });
      this.changes.push(`took the role ${role} from ${user}`);
    }
  }

  async addRole(name: string): Promise<void> {
    if (this.roles.has(name)) return;
    await this.change('Auth/RoleAdd', { name });
    this.roles.add(name);
    this.changes.push(`made the role ${name}`);
  }

  async deleteRole(role: string): Promise<void> {
    if (!this.roles.has(role)) return;
    await this.change('Auth/RoleDelete', { role });
    this.roles.delete(role);
  }

  /** Grants before it revokes, so that a key which both the old and the new permissions cover stays open throughout. */
  async setPermissions(role: string, wanted: IPermission[]): Promise<void> {
    const { perm: held } = await this.member.call('Auth/RoleGet', { role }, QUICK_TIMEOUT_MS);
    const lacking = wanted.filter(
      (perm) => !held.some((one) => isSameRange(one, perm) && one.permType === perm.permType),
    );
    const unwanted = held.filter((one) => !wanted.some((perm) => isSameRange(one, perm)));
    for (const perm of lacking) await this.change('Auth/RoleGrantPermission', { name: role, perm });
    if (unwanted.some((one) => !wanted.some((perm) => covers(perm, one)))) await this.beforeRevoking?.();
    for (const { key, range_end } of unwanted) await this.change('Auth/RoleRevokePermission', { role, key, range_end });
    if (lacking.length + unwanted.length > 0) this.changes.push(`set the permissions of the role ${role}`);
  }

  async switchLogins(isOn: boolean): Promise<void> {
    await this.member.call(isOn ? 'Auth/AuthEnable' : 'Auth/AuthDisable', {}, QUICK_TIMEOUT_MS);
    this.changes.push(`turned etcd's logins ${isOn ? 'on' : 'off'}`);
  }

  private async change<Name extends keyof EtcdCalls>(name: Name, request: EtcdCalls[Name][0]): Promise<void> {
    await this.member.call(name, request, QUICK_TIMEOUT_MS);
    this.revisions += 1;
  }
}
