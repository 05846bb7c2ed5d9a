import pg from 'pg';
import { codeOf } from '../../lib/errors.js';
import { checkFence, LeaseLost, type LeaseKey } from '../../lib/fence.js';

/** Postgres gives up first. The client's own deadline is for a server, or a network, that has gone silent. */
const DEADLINES = { statement_timeout: 25_000, idle_in_transaction_session_timeout: 30_000, query_timeout: 30_000 };
const WRITES_NOTHING = /^\s*(SELECT|START TRANSACTION|COMMIT|ROLLBACK|SAVEPOINT|RELEASE)\b/i;
const LEASE_LOST = 'EH001';

type Query = (...args: unknown[]) => Promise<unknown>;

/** A connection of the pool. Each query has a deadline, and a write that is made under a lease checks it in Postgres. */
export class GuardedClient extends pg.Client {
  private readonly unguarded = this.query.bind(this) as (...args: unknown[]) => Promise<unknown> | undefined;
  /** The open transaction has passed the lease check. */
  private holdsLease = false;

  constructor(config: pg.ClientConfig) {
    super({ ...DEADLINES, ...config });
    const query: Query = async (text, ...rest) => {
      const readsOnly = typeof text === 'string' && WRITES_NOTHING.test(text);
      if (this.getTransactionStatus() !== 'T') this.holdsLease = false;
      const lease = readsOnly ? undefined : checkFence();
      return lease && !this.holdsLease ? this.sendFenced(lease, text, ...rest) : this.send(text, ...rest);
    };
    this.query = query as pg.Client['query'];
  }

  private async sendFenced({ epoch, id }: LeaseKey, ...args: unknown[]): Promise<unknown> {
    const hold = `SELECT hold_lease(${epoch}, ${pg.escapeLiteral(id)})`;
    if (this.getTransactionStatus() !== 'I') {
      await this.send(hold);
      this.holdsLease = true;
      return this.send(...args);
    }
    try {
      await this.send(`BEGIN; ${hold}`);
      const result = await this.send(...args);
      await this.send('COMMIT');
      return result;
    } catch (error) {
      await this.send('ROLLBACK').catch(() => undefined);
      throw error;
    }
  }

  private async send(...args: unknown[]): Promise<unknown> {
    try {
      return await this.unguarded(...args);
    } catch (error) {
      // pg would leave the connection open, perhaps in a transaction that the pool's next user would commit.
      if (error instanceof Error && error.message === 'Query read timeout') this.connection.stream.destroy();
      throw codeOf(error) === LEASE_LOST ? new LeaseLost() : error;
    }
  }
}
