import type { Deadline } from '../../lib/time.js';
import type { Channel } from './channel.js';
import type { Login } from './credentials.js';
import { ConnectionError, isEtcdError } from './errors.js';

function withoutLineBreak(text: string): string {
  return text.replace(/\r?\n$/, '');
}

/**
 * `echo | base64` leaves a line break in a Secret's value, and etcd's own password has it too if it was set from that
 * Secret. So a login has up to two forms, of which the first has no line break.
 */
export function formsOf({ username, password }: Login): Login[] {
  return [...new Set([withoutLineBreak(password), password])].map((one) => ({
    username: withoutLineBreak(username),
    password: one,
  }));
}

/** Resolves to a token for the first login that etcd accepts, or to `undefined` if etcd has no logins. */
export async function logIn(channel: Channel, logins: Login[], deadline: Deadline): Promise<string | undefined> {
  for (const { username: name, password } of logins.flatMap(formsOf)) {
    try {
      return (await channel.call('Auth/Authenticate', { name, password }, { deadline })).token;
    } catch (error) {
      if (isEtcdError(error, /authentication is not enabled/)) return undefined;
      if (!isEtcdError(error, /authentication failed/)) throw error;
    }
  }
  throw new ConnectionError('login', 'etcd refused the username or password in the Secret');
}
