import pg from 'pg';
import { codeOf } from '../../lib/errors.js';
import { checkFence, LeaseLost, type LeaseKey } from '../../lib/fence.js';
import { DISK_FULL, READ_ONLY } from './outage.js';
import { PostgresClient } from './postgres-client.js';

/** Postgres gives up first. The client's own deadline is for a server, or a network, that has gone silent. */
const SET_DEADLINES = "SET statement_timeout = '25s'; SET idle_in_transaction_session_timeout = '30s'";
const QUERY_TIMEOUT_MS = 30_000;
const WRITES_NOTHING = /^\s*(SELECT|SET|START TRANSACTION|COMMIT|ROLLBACK|SAVEPOINT|RELEASE)\b/i;
const LEASE_LOST = 'EH001';

type Query = (...args: unknown[]) => Promise<unknown>;

/** A connection of the pool. Each query has a deadline, and a write that is made under a lease checks it in Postgres. */
export class GuardedClient extends PostgresClient {
  /** When a query last failed for lack of space. */
  static diskWasFullAt = 0;
  private static readonly connected = new Set<GuardedClient>();

  private readonly unguarded = this.query.bind(this) as (...args: unknown[]) => Promise<unknown> | undefined;
  /** The open transaction has passed the lease check. */
  private holdsLease = false;
  private queriesRunning = 0;

  constructor(config: pg.ClientConfig) {
    super({ query_timeout: QUERY_TIMEOUT_MS, ...config });
    const query: Query = async (text, ...rest) => {
      const readsOnly = typeof text === 'string' && WRITES_NOTHING.test(text);
      if (this.getTransactionStatus() !== 'T') this.holdsLease = false;
      const lease = readsOnly ? undefined : checkFence();
      return lease && !this.holdsLease ? this.sendFenced(lease, text, ...rest) : this.send(text, ...rest);
    };
    this.query = query as pg.Client['query'];
  }

  /** The pool calls this before the connection's first use. PgBouncer refuses the deadlines in the startup packet. */
  async setUp(): Promise<void> {
    GuardedClient.connected.add(this.once('end', () => GuardedClient.connected.delete(this)));
    await this.query(SET_DEADLINES);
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

  isIdle(): boolean {
    return this.queriesRunning === 0 && this.getTransactionStatus() === 'I';
  }

  private async send(...args: unknown[]): Promise<unknown> {
    this.queriesRunning += 1;
    try {
      return await this.unguarded(...args);
    } catch (error) {
      // pg would leave the connection open, perhaps in a transaction that the pool's next user would commit.
      if (error instanceof Error && error.message === 'Query read timeout') this.connection.stream.destroy();
      if (codeOf(error) === READ_ONLY) this.leaveServer();
      if (codeOf(error) === DISK_FULL) GuardedClient.diskWasFullAt = Date.now();
      throw codeOf(error) === LEASE_LOST ? new LeaseLost() : error;
    } finally {
      this.queriesRunning -= 1;
    }
  }

  /** After a failover the name leads to the new primary, and the idle connections still lead to the old one. */
  private leaveServer(): void {
    const idle = [...GuardedClient.connected].filter((one) => one.isIdle());
    for (const client of [this, ...idle]) client.connection.stream.destroy();
  }
}
