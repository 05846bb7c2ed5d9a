import pg from 'pg';
import { urlsToTry } from './ssl-modes.js';

/** What pg, Postgres and PgBouncer say when the server wants the other choice of TLS. */
const WRONG_CHOICE = /does not support SSL|pg_hba\.conf|SSL required/;

/** For each database URL, the ways to connect. The first is the one in use. */
const attemptsByUrl = new Map<string, string[]>();

export function attemptsFor(url: string): string[] {
  const attempts = attemptsByUrl.get(url) ?? urlsToTry(url, process.env);
  attemptsByUrl.set(url, attempts);
  return attempts;
}

/**
 * A connection that reads `sslmode` as libpq does. If the server refuses its choice of TLS and the mode allows the
 * other, this connection fails, and the later ones make the other choice.
 */
export class PostgresClient extends pg.Client {
  constructor(config: pg.ClientConfig) {
    const attempts = attemptsFor(config.connectionString ?? '');
    const [chosen = ''] = attempts;
    super({ ...config, connectionString: chosen });
    const reconsider = ({ message }: Error): void => {
      if (attempts[0] === chosen && WRONG_CHOICE.test(message)) attempts.reverse();
    };
    this.connection.once('error', reconsider).once('errorMessage', reconsider);
  }
}
