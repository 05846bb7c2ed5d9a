import {
  Inject,
  Injectable,
  type OnApplicationShutdown,
  type OnModuleDestroy,
  type OnModuleInit,
} from '@nestjs/common';
import { setMaxListeners } from 'node:events';
import { LOG, type Log } from '../config/log.js';
import { SETTINGS, type Settings } from '../config/settings.js';
import { KeptConnection } from './kept-connection.js';
import { FLEET_LOCK } from './locks.js';

/** Says which hub may reconcile, poll and sync a cluster. Every hub serves the API. */
export abstract class Ownership {
  /** Nothing unless this hub owns the key. The signal fires when it no longer does. */
  abstract tenure(key: string): AbortSignal | undefined;
  /** Called when this hub has gained keys, and must look at them afresh. */
  abstract onGained(listener: () => void): void;
}

/** One hub owns the whole fleet, for as long as it holds a lock in Postgres. Any other stands by. */
@Injectable()
export class SoleOwnership extends Ownership implements OnModuleInit, OnModuleDestroy, OnApplicationShutdown {
  private current?: AbortController;
  private readonly listeners: (() => void)[] = [];
  private readonly connection: KeptConnection;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    super();
    this.connection = new KeptConnection(settings.databaseUrl, {
      onBeat: async (client, isNew) => {
        if (this.current) {
          await client.query('SELECT 1');
          return;
        }
        // Without these, Postgres keeps the lock of a hub whose machine has vanished for two hours.
        if (isNew)
          await client.query(
            'SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3',
          );
        const { rows } = await client.query<{ won: boolean }>('SELECT pg_try_advisory_lock($1, $2) AS won', FLEET_LOCK);
        if (rows[0]?.won) this.takeOver();
        else if (isNew) log.info('Another hub runs the fleet. Serving the API and standing by');
      },
      onLost: () => this.standDown(),
    });
  }

  onModuleInit(): Promise<void> {
    return this.connection.open();
  }

  /** The first step of shutting down: ends the work in progress. The lock is kept until the loops have drained. */
  onModuleDestroy(): void {
    this.current?.abort(new Error('the hub is stopping'));
  }

  onApplicationShutdown(): Promise<void> {
    return this.connection.close();
  }

  tenure(): AbortSignal | undefined {
    return this.current?.signal.aborted ? undefined : this.current?.signal;
  }

  onGained(listener: () => void): void {
    this.listeners.push(listener);
  }

  private standDown(): void {
    this.current?.abort(new Error('this hub no longer owns the cluster'));
    this.current = undefined;
  }

  private takeOver(): void {
    this.current = new AbortController();
    setMaxListeners(0, this.current.signal);
    this.log.info('This hub runs the fleet');
    for (const listener of this.listeners) listener();
  }
}
