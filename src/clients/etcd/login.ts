import type { Deadline } from '../../lib/time.js';
import type { Channel } from './channel.js';
import { ConnectionError, isEtcdError } from './errors.js';

function withoutLineBreak(text: string): string {
  return text.replace(/\r?\n$/, '');
}

/**
 * Resolves to a token, or to `undefined` if etcd has no logins. `echo | base64` leaves a line break in a Secret's value,
 * and etcd's own password has it too if it was set from that Secret. So both forms are tried.
 */
export async function logIn(
  channel: Channel,
  username: string,
  given: string,
  deadline: Deadline,
): Promise<string | undefined> {
  for (const password of new Set([withoutLineBreak(given), given])) {
    try {
      return (await channel.call('Auth/Authenticate', { name: withoutLineBreak(username), password }, { deadline }))
        .token;
    } catch (error) {
      if (isEtcdError(error, /authentication is not enabled/)) return undefined;
      if (!isEtcdError(error, /authentication failed/)) throw error;
    }
  }
  throw new ConnectionError('login', 'etcd refused the username or password in the Secret');
}
