import { codeOf } from '../../lib/errors.js';
import { backoffMs, pause } from '../../lib/time.js';

export const LOCK_NOT_AVAILABLE = '55P03';

/** The WHERE of an UPDATE of the row whose UID is `parameter`. It fails at once if that row is locked. */
export function rowIfFree(table: string, parameter: string): string {
  return `uid = (SELECT uid FROM ${table} WHERE uid = ${parameter} FOR NO KEY UPDATE NOWAIT)`;
}

/**
 * Retries a statement that uses `rowIfFree`, outside any transaction. A long apply locks thousands of rows, and loops
 * that waited for those rows in Postgres would take every connection of the pool.
 */
export async function onceRowIsFree<T>(write: () => Promise<T>): Promise<T> {
  for (let failures = 1; ; failures += 1) {
    try {
      return await write();
    } catch (error) {
      if (codeOf(error) !== LOCK_NOT_AVAILABLE) throw error;
      await pause(backoffMs(failures, 20, 2000));
    }
  }
}
