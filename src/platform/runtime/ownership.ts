import {
  Inject,
  Injectable,
  type OnApplicationShutdown,
  type OnModuleDestroy,
  type OnModuleInit,
} from '@nestjs/common';
import type pg from 'pg';
import { LeaseLost, runFenced, type LeaseKey } from '../../lib/fence.js';
import { LOG, type Log } from '../config/log.js';
import { SETTINGS, type Settings } from '../config/settings.js';
import { Telemetry } from '../config/telemetry.js';
import { Cipher } from '../database/cipher.js';
import { isCurrentKey } from '../database/encryption.js';
import { PersistentConnection } from '../database/persistent-connection.js';
import { DatabaseContents } from '../database/prepare.js';
import { SESSION_NAME } from '../database/session-name.js';
import { Lease, readClocks, type Shard } from './leases/lease.js';
import { ReplicaStore, type ReplicaRow } from './leases/replica.store.js';
import { shardOf, shareOf } from './leases/shards.js';

const STOPPING = new Error('the hub is stopping');

/** Whether results from under this lease signal may still be stored. They may while the hub shuts down. */
function mayStore(leaseSignal: AbortSignal): boolean {
  return !leaseSignal.aborted || leaseSignal.reason === STOPPING;
}

/**
 * Says which hub may act on a key: a cluster's UID, or the name of a job that one hub does for all.
 * Each hub of a database renews a lease, and takes or gives up shards towards its share. Every hub serves the API.
 */
@Injectable()
export class Ownership implements OnModuleInit, OnModuleDestroy, OnApplicationShutdown {
  private lease?: Lease;
  private stopping = false;
  private readonly listeners: ((isGained: (key: string) => boolean) => void)[] = [];
  private readonly connection: PersistentConnection;

  constructor(
    private readonly cipher: Cipher,
    private readonly contents: DatabaseContents,
    telemetry: Telemetry,
    @Inject(SETTINGS) settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    this.connection = new PersistentConnection(settings.databaseUrl, {
      onHeartbeat: (client, isNew) => this.heartbeat(client, isNew),
      onLost: (err) => {
        if (this.lease?.holds()) log.warn({ err }, 'Lost Postgres, and stopped acting until it is back');
        this.lease?.lose();
      },
      onClosing: (client) => this.leave(new ReplicaStore(client)),
    });
    telemetry.watchShards(() => (this.lease?.holds() ? this.lease.shards.size : 0));
  }

  onModuleInit(): Promise<void> {
    return this.connection.open();
  }

  /** The first step of shutting down: ends the work in progress. The lease is kept until the loops have drained. */
  onModuleDestroy(): void {
    this.stopping = true;
    this.lease?.leaseSignal.abort(STOPPING);
    for (const { leaseSignal } of this.lease?.shards.values() ?? []) leaseSignal.abort(STOPPING);
  }

  onApplicationShutdown(): Promise<void> {
    return this.connection.close();
  }

  /** Returns `undefined` unless this hub owns the key. The signal fires when the key is lost, or the hub stops. */
  leaseSignal(key: string): AbortSignal | undefined {
    return this.shardFor(key)?.leaseSignal.signal;
  }

  /**
   * Does `work` if this hub owns the key. With `holdsKey`, the key is not handed to another hub meanwhile. Once the key
   * is lost, the work's writes fail with `LeaseLost`.
   */
  async run<T>(
    key: string,
    work: (leaseSignal: AbortSignal) => Promise<T>,
    { holdsKey = true } = {},
  ): Promise<T | undefined> {
    const [lease, shard] = [this.lease, this.shardFor(key)];
    if (!lease || !shard) return undefined;
    const { signal } = shard.leaseSignal;
    shard.running += Number(holdsKey);
    try {
      return await runFenced({ lease: lease.key, holds: () => lease.holds() && mayStore(signal) }, () => work(signal));
    } catch (error) {
      // Whoever owns the key next looks at it afresh.
      if (!lease.holds()) return undefined;
      throw error;
    } finally {
      shard.running -= Number(holdsKey);
    }
  }

  /** Does `work` under this hub's lease, if it has one, but for no key. The work must claim what it acts on. */
  async runAsReplica<T>(work: (leaseSignal: AbortSignal, lease: LeaseKey) => Promise<T>): Promise<T | undefined> {
    const { lease } = this;
    if (this.stopping || !lease?.holds()) return undefined;
    return runFenced({ lease: lease.key, holds: () => lease.holds() }, () => work(lease.leaseSignal.signal, lease.key));
  }

  /** Stores the results for many keys in one fenced write. Items whose key has been lost are left out. */
  async store<Item extends { leaseSignal: AbortSignal }>(
    items: Item[],
    write: (items: Item[]) => Promise<void>,
  ): Promise<void> {
    const { lease } = this;
    const kept = lease?.holds() ? items.filter(({ leaseSignal }) => mayStore(leaseSignal)) : [];
    if (lease && kept.length > 0) await runFenced({ lease: lease.key, holds: () => lease.holds() }, () => write(kept));
  }

  /** Calls `listener` when this hub has gained keys, and must look at them afresh. */
  onGained(listener: (isGained: (key: string) => boolean) => void): void {
    this.listeners.push(listener);
  }

  private shardFor(key: string): Shard | undefined {
    return !this.stopping && this.lease?.holds() ? this.lease.shards.get(shardOf(key)) : undefined;
  }

  private async heartbeat(client: pg.Client, isNew: boolean): Promise<void> {
    const roster = new ReplicaStore(client);
    if (isNew) await roster.prepareSession();
    const askedAt = readClocks();
    if (this.lease?.holds()) {
      if (!(await roster.renew(this.lease.key))) throw new LeaseLost();
      if (this.lease.holds()) this.lease.renewFrom(askedAt);
    } else if (!this.stopping) await this.join(client, roster);
    if (this.lease?.holds() && !this.stopping) await this.rebalance(roster, this.lease, await this.removeDead(roster));
  }

  private async join(client: pg.Client, roster: ReplicaStore): Promise<void> {
    const askedAt = readClocks();
    const key = await roster.join();
    // The key is checked after joining, since a rotation is refused from then on.
    if (!(await isCurrentKey(client, this.cipher))) {
      this.log.error('The database has another encryption key now. Stopping: start this hub with that key');
      this.stopping = true;
      process.kill(process.pid, 'SIGTERM');
      return;
    }
    await this.contents.noticeRestoredDump(client, this.log);
    this.lease = new Lease(key, askedAt, () => this.log.warn('The lease was not renewed in time. Stopped acting'));
    this.log.info({ epoch: key.epoch }, 'Joined the replicas');
  }

  /** Resolves to the replicas that are alive. */
  private async removeDead(roster: ReplicaStore): Promise<ReplicaRow[]> {
    const alive: ReplicaRow[] = [];
    for (const entry of await roster.list()) {
      const isOwn = entry.sessionName === SESSION_NAME;
      const isDead = isOwn ? entry.id !== this.lease?.key.id : entry.isExpired || (await roster.isSeenDead(entry));
      if (!isDead) alive.push(entry);
      else if ((await roster.remove(entry)) && !isOwn)
        this.log.warn({ host: entry.host, epoch: entry.epoch }, 'A replica is gone. Its share is free to take');
    }
    return alive;
  }

  private async rebalance(roster: ReplicaStore, lease: Lease, alive: ReplicaRow[]): Promise<void> {
    const rank = alive.findIndex(({ id }) => id === lease.key.id);
    if (rank < 0) throw new LeaseLost();
    const share = shareOf(rank, alive.length);
    const dropped = this.stopping ? [] : lease.dropIdle(share);
    if (dropped.length > 0) await roster.release(lease.key, dropped);
    const gained = new Set(lease.shards.size < share ? await roster.claim(lease.key, share - lease.shards.size) : []);
    if (gained.size === 0 || !lease.holds()) return;
    for (const number of gained) lease.add(number);
    this.log.info({ shards: lease.shards.size, replicas: alive.length }, 'Took over a share of the fleet');
    for (const listener of this.listeners) listener((key) => gained.has(shardOf(key)));
  }

  private async leave(roster: ReplicaStore): Promise<void> {
    this.lease?.lose();
    for (const entry of await roster.list()) if (entry.sessionName === SESSION_NAME) await roster.remove(entry);
  }
}
