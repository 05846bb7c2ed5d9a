import type { IPermission } from 'etcd3';
import type { UserSpec } from '../../api/user.js';
import { rangeOfPrefix } from '../../clients/etcd/key-bytes.js';
import { ROOT, type AuthState } from '../../clients/etcd/users.js';
import { blocked, RequeueError } from '../../core/contract/hook-result.js';
import type { Account, UserRecord } from './user.entity.js';
import { roleOf } from './usernames.js';

// The role is made first and deleted last. So after a crash at any point, it still shows that the user is the hub's.

function permissionsOf({ permissions = [] }: UserSpec): IPermission[] {
  return permissions.map(({ prefix, access }) => ({
    ...rangeOfPrefix(Buffer.from(prefix)),
    permType: access === 'Read' ? 'Read' : 'Readwrite',
  }));
}

/** A user whose role someone has deleted is left with no role but root. */
async function isForeign(
  state: AuthState,
  { namespace, spec }: UserRecord,
  { username, isMade }: Account,
): Promise<boolean> {
  if (!state.users.has(username) || state.roles.has(roleOf(namespace, username))) return false;
  return !isMade || (await state.rolesOf(username)).some((role) => role !== ROOT || !spec.root);
}

/** Gives one of the user's logins its present permissions, if etcd has that login. */
export async function grantPermissions(
  state: AuthState,
  { namespace, spec }: UserRecord,
  username: string,
): Promise<void> {
  const role = roleOf(namespace, username);
  if (!state.roles.has(role) || !state.users.has(username)) return;
  await state.setPermissions(role, permissionsOf(spec));
  await state.grantRoles(username, spec.root ? [role, ROOT] : [role], { revokesOthers: true });
}

/** Makes or repairs the user's login. Throws a `RequeueError` if someone else has made a user of its name. */
export async function keepAccount(
  state: AuthState,
  user: UserRecord,
  account: Account,
  password: string | undefined,
): Promise<void> {
  const { username } = account;
  if (await isForeign(state, user, account)) {
    const message = `etcd has a user ${username} that the hub did not make, and it is left alone. Choose another name, or delete that user`;
    throw new RequeueError(blocked('NameTaken', message));
  }
  await state.addRole(roleOf(user.namespace, username));
  const isNew = await state.addUser(username, password);
  // Nobody is given the password of a certificate's user, so a hub that takes that user back ends no access.
  const isFirstOfCertified = account.login === 'Certificate' && account.password === 'New';
  // A password that someone else has set must not get the permissions.
  if (!isNew && password && !((await state.accepts({ username, password })) ?? account.password === 'Set')) {
    if (!isFirstOfCertified) await state.beforeRevoking?.();
    await state.setPassword({ username, password });
  }
  await grantPermissions(state, user, username);
}

export async function removeAccount(state: AuthState, namespace: string, username: string): Promise<void> {
  const role = roleOf(namespace, username);
  if (!state.roles.has(role)) return;
  await state.deleteUser(username);
  await state.deleteRole(role);
}
