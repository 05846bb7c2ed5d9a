import pg from 'pg';

/** Postgres gives up first. The client's own deadline is for a server, or a network, that has gone silent. */
const DEADLINES = { statement_timeout: 25_000, idle_in_transaction_session_timeout: 30_000, query_timeout: 30_000 };

/**
 * A connection that closes when a query outlives its deadline. pg would leave it open and perhaps inside a
 * transaction, for the pool's next user to commit.
 */
export class DeadlineClient extends pg.Client {
  constructor(config: pg.ClientConfig) {
    super({ ...DEADLINES, ...config });
    const query = this.query.bind(this) as (...args: unknown[]) => Promise<unknown> | undefined;
    this.query = ((...args: unknown[]) =>
      query(...args)?.catch((error: unknown) => {
        if (error instanceof Error && error.message === 'Query read timeout') this.connection.stream.destroy();
        throw error;
      })) as pg.Client['query'];
  }
}
