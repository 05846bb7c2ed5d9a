import { Inject, Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { DeclaredTopic } from '../../api/kinds.js';
import type { ObjectName } from '../../api/metadata.js';
import { isObject, parseJson } from '../../lib/json.js';
import { LOG, type Log } from '../config/log.js';
import { SETTINGS, type Settings } from '../config/settings.js';
import { PersistentConnection } from './persistent-connection.js';

export interface ClusterNotice extends ObjectName {
  topic: 'cluster';
  /** `edited` is the spec, the metadata or a request to delete. The last three are what the hub itself writes. */
  what: 'created' | 'edited' | 'deleted' | 'progress' | 'health' | 'event';
  uid: string;
  context?: string;
  /** The UID of the cluster's set. */
  set?: string;
}

export interface ObjectNotice extends ObjectName {
  topic: Exclude<DeclaredTopic, 'cluster'>;
  uid: string;
  /** Only the set's status may have changed: its custom resource needs an update, but the set needs no pass. */
  statusOnly?: true;
}

/** `missed` follows a gap in listening: anything may have changed. */
export type ChangeNotice =
  | ClusterNotice
  | ObjectNotice
  // A job has been queued.
  | { topic: 'job' }
  // The UID is that of the operation's cluster.
  | { topic: 'operation'; uid: string; namespace: string }
  // A recovery window has changed. With `hurry`, somebody waits for its newest writes.
  | { topic: 'window'; uid: string; hurry?: true }
  // A context's stored status has changed in its reachability or its operators.
  | { topic: 'reach' }
  | { topic: 'context' | 'evacuation'; name: string }
  | ({ topic: 'secret' } & ObjectName)
  | { topic: 'missed' };

const CHANNEL = 'etcdhub';

/** SQL that publishes $1, from `payloadsOf`. Put it at the end of a write to save a round trip. */
export const NOTIFY = `SELECT pg_notify('${CHANNEL}', payload) FROM unnest($1::text[]) AS payload`;

export function payloadsOf(changes: ChangeNotice[]): string[] {
  return changes.map((change) => JSON.stringify(change));
}

/** Anyone may notify on the channel. A notice that cannot be read means that anything may have changed. */
function readNotice(payload = ''): ChangeNotice {
  const notice = parseJson(payload);
  return isObject(notice) ? (notice as ChangeNotice) : { topic: 'missed' };
}

/** Tells every hub on the database what has changed. A notice is only a hint to read again. */
@Injectable()
export class ChangeFeed implements OnModuleInit, OnApplicationShutdown {
  private readonly listeners = new Set<(change: ChangeNotice) => void | Promise<void>>();
  private readonly connection: PersistentConnection;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    this.connection = new PersistentConnection(settings.databaseUrl, {
      onHeartbeat: async (client, isNew) => {
        if (isNew) client.on('notification', ({ payload }) => this.deliver(readNotice(payload)));
        // A former primary keeps its sessions, and hears no more notices.
        const { rowCount } = await client.query("SELECT WHERE current_setting('transaction_read_only') = 'off'");
        if (!rowCount) throw new Error('Postgres is read-only');
        if (isNew) await client.query(`LISTEN ${CHANNEL}`);
        if (isNew) this.deliver({ topic: 'missed' });
      },
      onLost: (err) => log.warn({ err }, 'Not listening to Postgres'),
    });
  }

  onModuleInit(): Promise<void> {
    return this.connection.open();
  }

  onApplicationShutdown(): Promise<void> {
    return this.connection.close();
  }

  /** Within a transaction, the notices go out only when it commits. */
  async publish(manager: EntityManager, ...changes: ChangeNotice[]): Promise<void> {
    if (changes.length === 0) return;
    await manager.query(NOTIFY, [payloadsOf(changes)]);
  }

  subscribe(listener: (change: ChangeNotice) => void | Promise<void>): void {
    this.listeners.add(listener);
  }

  private deliver(change: ChangeNotice): void {
    for (const listener of this.listeners) {
      Promise.resolve(change)
        .then(listener)
        .catch((err: unknown) => this.log.warn({ err, change }, 'Could not act on a change'));
    }
  }
}
