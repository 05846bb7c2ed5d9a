import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { LockQueue, type LockRequest } from './lock-queue.js';
import { INVENTORY_LOCK, namespaceLock, type Lock } from './locks.js';

/** Postgres has room for a few thousand locks in all. A change that needs more than this takes the whole inventory. */
const MAX_LOCKS = 1000;
const WHOLE = 'inventory';
const BUSY_TIMEOUT_MS = 1000;

const TRY_LOCKS = `
  SELECT name, shared FROM unnest($3::text[], $4::boolean[]) AS wanted (name, shared)
  WHERE NOT CASE
    WHEN name = '${WHOLE}' AND shared THEN pg_try_advisory_xact_lock_shared($1, $2)
    WHEN name = '${WHOLE}' THEN pg_try_advisory_xact_lock($1, $2)
    WHEN shared THEN pg_try_advisory_xact_lock_shared(hashtextextended(name, $1))
    ELSE pg_try_advisory_xact_lock(hashtextextended(name, $1))
  END`;

type Work<T> = (manager: EntityManager) => Promise<T>;

export interface ChangeOptions {
  /** Does the work, and rolls it back. */
  dryRun?: boolean;
  /** Ends the wait for the locks: the change rejects with the signal's reason, and has stored nothing. */
  signal?: AbortSignal;
  /** The tenant of a change that may take long. A tenant runs one at a time, and all tenants only a few. */
  bulkOf?: string;
}

class LockContention extends Error {
  constructor(readonly locks: Lock[]) {
    super('another change holds a lock');
  }
}

const requests = new WeakMap<EntityManager, LockRequest>();

function covers(held: Lock, wanted: Lock): boolean {
  return held.shared ? held.name === wanted.name && wanted.shared === true : [WHOLE, wanted.name].includes(held.name);
}

/** Adds `locks` to the request, and returns the locks that it lacked. */
function addLocks(request: LockRequest, locks: Lock[]): Lock[] {
  const added: Lock[] = [];
  for (const wanted of locks) {
    if (request.locks.some((held) => covers(held, wanted))) continue;
    if (request.locks.length >= MAX_LOCKS) return (request.locks = [{ name: WHOLE }]);
    request.locks.push(wanted);
    added.push(wanted);
  }
  return added;
}

async function tryLocks(manager: EntityManager, locks: Lock[]): Promise<void> {
  if (locks.length === 0) return;
  const wanted = [locks.map(({ name }) => name), locks.map(({ shared = false }) => shared)];
  const refused = await manager.query<Lock[]>(TRY_LOCKS, [...INVENTORY_LOCK, ...wanted]);
  if (refused.length > 0) throw new LockContention(refused);
}

/**
 * Takes further locks for the change that `manager` belongs to, if any. If another change holds one, this change is
 * rolled back, and runs again once all are free. So call this before the work alters anything in memory.
 */
export async function alsoLock(manager: EntityManager, ...locks: Lock[]): Promise<void> {
  const request = requests.get(manager);
  if (request) await tryLocks(manager, addLocks(request, locks));
}

/** Runs every change that users make to clusters, secrets and contexts, under Postgres advisory locks. */
@Injectable()
export class Inventory {
  private readonly queue = new LockQueue();

  constructor(private readonly dataSource: DataSource) {}

  /**
   * Runs `work` in a transaction that holds the namespace's lock, or the given locks, across all hubs. So what `work`
   * has checked still holds at the commit. `work` must make no remote call.
   */
  async change<T>(scope: { namespace: string } | Lock[], work: Work<T>, options: ChangeOptions = {}): Promise<T> {
    const request: LockRequest = { locks: [{ name: WHOLE, shared: true }], bulkOf: options.bulkOf };
    addLocks(request, Array.isArray(scope) ? scope : [namespaceLock(scope.namespace)]);
    try {
      for (;;) {
        await this.queue.waitForAdmission(request, options.signal);
        try {
          return await this.transact(request, work, options);
        } catch (error) {
          if (!(error instanceof LockContention)) throw error;
          this.queue.backOff(error.locks);
        }
      }
    } finally {
      this.queue.leave(request);
    }
  }

  /** For a loop over all namespaces, which must not wait for a long change in one. Resolves to whether `work` ran. */
  async changeUnlessBusy(scope: { namespace: string }, work: Work<void>): Promise<boolean> {
    const signal = AbortSignal.timeout(BUSY_TIMEOUT_MS);
    try {
      await this.change(scope, work, { signal });
      return true;
    } catch (error) {
      if (error !== signal.reason) throw error;
      return false;
    }
  }

  private async transact<T>(request: LockRequest, work: Work<T>, { dryRun, signal }: ChangeOptions): Promise<T> {
    const runner = this.dataSource.createQueryRunner();
    requests.set(runner.manager, request);
    try {
      await runner.startTransaction();
      await tryLocks(runner.manager, request.locks);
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
