import { ConnectionError, EtcdError, isDenied } from './errors.js';
import { QUICK_TIMEOUT_MS, REWRITE_TIMEOUT_MS } from './maintenance.js';
import type { MemberClient } from './member-client.js';

const GRPC_UNIMPLEMENTED = 12;

export function isLoginError(error: unknown): boolean {
  return isDenied(error) || (error instanceof ConnectionError && error.step === 'login');
}

/** With etcd's authentication on, this call needs the root role. */
export async function hasUsers(member: MemberClient): Promise<boolean> {
  return (await member.call('Auth/UserList', {}, QUICK_TIMEOUT_MS)).users.length > 0;
}

/** Whether etcd's authentication is on. If it is off, etcd says so before it looks at the name in a login. */
export async function requiresLogin(member: MemberClient): Promise<boolean> {
  try {
    await member.call('Auth/Authenticate', { name: '', password: '' }, QUICK_TIMEOUT_MS);
    return true;
  } catch (error) {
    if (!(error instanceof EtcdError)) throw error;
    return !error.message.includes('authentication is not enabled');
  }
}

/** A value that differs after any change to users and roles. Such a change does not raise the keys' revision. */
export async function authStateOf(member: MemberClient): Promise<string> {
  try {
    const { enabled, authRevision } = await member.call('Auth/AuthStatus', {}, QUICK_TIMEOUT_MS);
    return `${enabled} ${authRevision}`;
  } catch (error) {
    if (!(error instanceof EtcdError && error.grpcCode === GRPC_UNIMPLEMENTED)) throw error;
    // etcd 3.4 reports no auth revision. The hash of its whole database covers the users too.
    return String((await member.call('Maintenance/Hash', {}, REWRITE_TIMEOUT_MS)).hash);
  }
}
