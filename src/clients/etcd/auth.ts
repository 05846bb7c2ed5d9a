import { ConnectionError, EtcdError, isDenied } from './errors.js';
import { QUICK_TIMEOUT_MS, REWRITE_TIMEOUT_MS } from './maintenance.js';
import type { EtcdCaller, MemberClient } from './member-client.js';
import { gaugeIn } from './metrics.js';

const GRPC_UNIMPLEMENTED = 12;

export function isLoginError(error: unknown): boolean {
  return isDenied(error) || (error instanceof ConnectionError && error.step === 'login');
}

/** With etcd's authentication on, this call needs the root role. */
export async function hasUsers(member: MemberClient): Promise<boolean> {
  return (await member.call('Auth/UserList', {}, QUICK_TIMEOUT_MS)).users.length > 0;
}

/** Whether etcd's authentication is on. If it is off, etcd says so before it looks at the name in a login. */
export async function requiresLogin(member: EtcdCaller): Promise<boolean> {
  try {
    await member.call('Auth/Authenticate', { name: '', password: '' }, QUICK_TIMEOUT_MS);
    return true;
  } catch (error) {
    if (!(error instanceof EtcdError)) throw error;
    return !error.message.includes('authentication is not enabled');
  }
}

export interface AuthStatus {
  isOn: boolean;
  /** Rises by one with each change to users and roles. `undefined` if etcd does not show it. */
  revision?: number;
}

/** `undefined` on etcd 3.4, which has no such call. The call goes through raft, and so adds an entry to etcd's log. */
async function askAuthStatus(member: EtcdCaller): Promise<AuthStatus | undefined> {
  try {
    const { enabled, authRevision } = await member.call('Auth/AuthStatus', {}, QUICK_TIMEOUT_MS);
    return { isOn: enabled, revision: Number(authRevision) };
  } catch (error) {
    if (error instanceof EtcdError && error.grpcCode === GRPC_UNIMPLEMENTED) return undefined;
    throw error;
  }
}

/** Before 3.5 only the metrics have the revision. */
export async function authStatusOf(member: MemberClient): Promise<AuthStatus> {
  const status = await askAuthStatus(member.lean);
  if (status) return status;
  const metrics = await member.metrics(QUICK_TIMEOUT_MS).catch(() => Buffer.alloc(0));
  return { isOn: await requiresLogin(member.lean), revision: gaugeIn(metrics, 'etcd_debugging_auth_revision') };
}

function asText({ isOn, revision }: AuthStatus): string {
  return `${isOn} ${revision}`;
}

/** A value that differs after any change to users and roles. On etcd 3.4 it also differs after a change of keys. */
export async function authStateOf(member: MemberClient): Promise<string> {
  const status = await askAuthStatus(member);
  return status ? asText(status) : String((await member.call('Maintenance/Hash', {}, REWRITE_TIMEOUT_MS)).hash);
}

/** A value that differs after a change to users and roles, and only then. */
export async function authRevisionOf(member: MemberClient): Promise<string> {
  return asText(await authStatusOf(member));
}
