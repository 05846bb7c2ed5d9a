import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { LockQueue, type Claim } from './lock-queue.js';
import { INVENTORY_LOCK, namespaceLock, type Lock } from './locks.js';

/** Postgres has room for a few thousand locks in all. A change that needs more than this takes the whole inventory. */
const MAX_LOCKS = 1000;
const WHOLE = 'inventory';
const PATIENCE_MS = 1000;

const TRY_LOCKS = `
  SELECT name, shared FROM unnest($3::text[], $4::boolean[]) AS wanted (name, shared)
  WHERE NOT CASE
    WHEN name = '${WHOLE}' AND shared THEN pg_try_advisory_xact_lock_shared($1, $2)
    WHEN name = '${WHOLE}' THEN pg_try_advisory_xact_lock($1, $2)
    WHEN shared THEN pg_try_advisory_xact_lock_shared(hashtextextended(name, $1))
    ELSE pg_try_advisory_xact_lock(hashtextextended(name, $1))
  END`;

export interface ChangeOptions {
  /** Does the same work, and rolls it back. */
  dryRun?: boolean;
  /** Ends the wait for the locks: the change rejects with the signal's reason, and has stored nothing. */
  signal?: AbortSignal;
  /** Marks a change that may take long, with its tenant. Each runs one at a time, and together they leave room for the rest. */
  bulkOf?: string;
}

class Contended extends Error {
  constructor(readonly locks: Lock[]) {
    super('another change holds a lock');
  }
}

const claims = new WeakMap<EntityManager, Claim>();

function covers(held: Lock, wanted: Lock): boolean {
  return held.shared ? held.name === wanted.name && wanted.shared === true : [WHOLE, wanted.name].includes(held.name);
}

/** Adds to the claim, and returns what it did not have. */
function widen(claim: Claim, locks: Lock[]): Lock[] {
  const added: Lock[] = [];
  for (const wanted of locks) {
    if (claim.locks.some((held) => covers(held, wanted))) continue;
    if (claim.locks.length >= MAX_LOCKS) return (claim.locks = [{ name: WHOLE }]);
    claim.locks.push(wanted);
    added.push(wanted);
  }
  return added;
}

async function take(manager: EntityManager, locks: Lock[]): Promise<void> {
  if (locks.length === 0) return;
  const wanted = [locks.map(({ name }) => name), locks.map(({ shared = false }) => shared)];
  const refused = await manager.query<Lock[]>(TRY_LOCKS, [...INVENTORY_LOCK, ...wanted]);
  if (refused.length > 0) throw new Contended(refused);
}

/**
 * Takes further locks for the change that `manager` belongs to, if any. If one is held, the change is rolled back, and
 * its work runs again once all are free. So call it before the work alters anything in memory.
 */
export async function alsoLock(manager: EntityManager, ...locks: Lock[]): Promise<void> {
  const claim = claims.get(manager);
  if (claim) await take(manager, widen(claim, locks));
}

/** The one door for changes that users make to clusters, secrets and contexts. */
@Injectable()
export class Inventory {
  private readonly queue = new LockQueue();

  constructor(private readonly dataSource: DataSource) {}

  /**
   * Runs `work` in a transaction that has an object's namespace, or the given locks, to itself across all hubs. So what
   * it checked there still holds when it commits. It must make no remote call.
   */
  async change<T>(
    scope: { namespace: string } | Lock[],
    work: (manager: EntityManager) => Promise<T>,
    options: ChangeOptions = {},
  ): Promise<T> {
    const claim: Claim = { locks: [{ name: WHOLE, shared: true }], bulkOf: options.bulkOf };
    widen(claim, Array.isArray(scope) ? scope : [namespaceLock(scope.namespace)]);
    try {
      for (;;) {
        await this.queue.turn(claim, options.signal);
        try {
          return await this.transact(claim, work, options);
        } catch (error) {
          if (!(error instanceof Contended)) throw error;
          this.queue.backOff(error.locks);
        }
      }
    } finally {
      this.queue.leave(claim);
    }
  }

  /** For a loop that serves every namespace, and must not wait out one's long change. Resolves to whether `work` ran. */
  async changeUnlessBusy(
    scope: { namespace: string },
    work: (manager: EntityManager) => Promise<void>,
  ): Promise<boolean> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    try {
      await this.change(scope, work, { signal });
      return true;
    } catch (error) {
      if (error !== signal.reason) throw error;
      return false;
    }
  }

  private async transact<T>(
    claim: Claim,
    work: (manager: EntityManager) => Promise<T>,
    { dryRun, signal }: ChangeOptions,
  ): Promise<T> {
    const runner = this.dataSource.createQueryRunner();
    claims.set(runner.manager, claim);
    try {
      await runner.startTransaction();
      await take(runner.manager, claim.locks);
      signal?.throwIfAborted();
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
