import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import pLimit from 'p-limit';
import { INVENTORY_LOCK } from './locks.js';

/** The one door for changes that users make to clusters, secrets and contexts. */
@Injectable()
export class Inventory {
  private readonly oneAtATime = pLimit(1);

  constructor(private readonly dataSource: DataSource) {}

  /**
   * Runs `work` in a transaction, one at a time across all hubs, so that what it checked still holds when it commits.
   * It must make no remote call. A dry run does the same work and rolls it back.
   */
  change<T>(work: (manager: EntityManager) => Promise<T>, { dryRun = false } = {}): Promise<T> {
    // Waiting here, not on the lock, leaves the pool's connections to everyone else.
    return this.oneAtATime(() => this.transact(work, dryRun));
  }

  private async transact<T>(work: (manager: EntityManager) => Promise<T>, dryRun: boolean): Promise<T> {
    const runner = this.dataSource.createQueryRunner();
    try {
      await runner.startTransaction();
      await runner.query('SELECT pg_advisory_xact_lock($1, $2)', INVENTORY_LOCK);
      const result = await work(runner.manager);
      if (!dryRun) await runner.commitTransaction();
      return result;
    } finally {
      if (runner.isTransactionActive) await runner.rollbackTransaction().catch(() => undefined);
      await runner.release();
    }
  }
}

/** Versions come from one sequence, so an object that is made again never repeats its predecessor's. */
export async function nextResourceVersion(manager: EntityManager): Promise<string> {
  const [{ version }] = await manager.query<[{ version: string }]>("SELECT nextval('resource_versions') AS version");
  return version;
}
