import type pg from 'pg';
import { backoffMs, pause } from '../../lib/time.js';
import { PostgresClient } from './postgres-client.js';
import { SESSION_NAME } from './session-name.js';

export interface PersistentConnectionHooks {
  /** Runs on each new connection, and then as a heartbeat. */
  onHeartbeat(client: pg.Client, isNew: boolean): Promise<void>;
  onLost(error: unknown): void;
  /** Runs just before `close` ends the connection. */
  onClosing?(client: pg.Client): Promise<void>;
}

const HEARTBEAT_MS = 1000;
const TIMEOUT_MS = 5000;

/** A connection outside the pool, for state that lives in a session. It is remade whenever it is lost. */
export class PersistentConnection {
  private readonly closing = new AbortController();
  private running?: Promise<void>;

  constructor(
    private readonly url: string,
    private readonly hooks: PersistentConnectionHooks,
  ) {}

  /** Resolves after the first attempt, whether or not it succeeded. */
  open(): Promise<void> {
    return new Promise((attempted) => void (this.running = this.keep(attempted)));
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.running;
  }

  private async keep(attempted: () => void): Promise<void> {
    const { signal } = this.closing;
    for (let failures = 0; !signal.aborted; await pause(backoffMs((failures += 1), 200, 2000), signal)) {
      const client = new PostgresClient({
        connectionString: this.url,
        application_name: SESSION_NAME,
        connectionTimeoutMillis: TIMEOUT_MS,
        query_timeout: TIMEOUT_MS,
      });
      // An error shows again in the next heartbeat.
      client.on('error', () => undefined);
      try {
        await client.connect();
        for (let isNew = true; !signal.aborted; isNew = false) {
          await this.hooks.onHeartbeat(client, isNew);
          failures = 0;
          attempted();
          await pause(HEARTBEAT_MS, signal);
        }
        await this.hooks.onClosing?.(client);
      } catch (error) {
        this.hooks.onLost(error);
        attempted();
      }
      await Promise.race([client.end(), pause(TIMEOUT_MS, signal.aborted ? AbortSignal.timeout(500) : signal)]);
    }
  }
}
