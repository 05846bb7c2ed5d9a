import { ConnectionError, EtcdError, isDenied } from './errors.js';
import { QUICK_MS, REWRITE_TIMEOUT_MS } from './maintenance.js';
import type { MemberClient } from './member-client.js';

const GRPC_UNIMPLEMENTED = 12;

export function isLoginError(error: unknown): boolean {
  return isDenied(error) || (error instanceof ConnectionError && error.step === 'login');
}

/** With etcd's authentication on, it takes the root role. */
export async function hasUsers(member: MemberClient): Promise<boolean> {
  return (await member.call('Auth/UserList', {}, QUICK_MS)).users.length > 0;
}

/** Whether etcd's authentication is on. It answers a login with that before it looks at the name. */
export async function requiresLogin(member: MemberClient): Promise<boolean> {
  try {
    await member.call('Auth/Authenticate', { name: '', password: '' }, QUICK_MS);
    return true;
  } catch (error) {
    if (!(error instanceof EtcdError)) throw error;
    return !error.message.includes('authentication is not enabled');
  }
}

/** Differs after any change to users and roles, which moves no revision of the keys. */
export async function authStateOf(member: MemberClient): Promise<string> {
  try {
    const { enabled, authRevision } = await member.call('Auth/AuthStatus', {}, QUICK_MS);
    return `${enabled} ${authRevision}`;
  } catch (error) {
    if (!(error instanceof EtcdError && error.grpcCode === GRPC_UNIMPLEMENTED)) throw error;
    // etcd 3.4 tells no such revision. The hash of its whole database covers the users too.
    return String((await member.call('Maintenance/Hash', {}, REWRITE_TIMEOUT_MS)).hash);
  }
}
