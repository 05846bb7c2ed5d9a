import { codeOf, messageOf } from '../../lib/errors.js';

export const READ_ONLY = '25006';
export const DISK_FULL = '53100';

/** A socket error, or Postgres' classes for a broken connection, too many of them, a timeout, and a server going up or down. */
const OUTAGE_CODE = /^(ECONN\w+|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENOTFOUND|EAI_AGAIN|08\w{3}|25P03|53300|57014|57P0\d)$/;
// TypeORM releases a transaction's runner when its connection breaks.
const OUTAGE_MESSAGE =
  /Connection terminated|timeout exceeded when trying to connect|not queryable|Query read timeout|already released/;

/** Why Postgres cannot serve a sound query, as a sentence for the caller. `undefined` if the query itself is wrong. */
export function describeOutage(error: unknown): string | undefined {
  const code = codeOf(error) ?? '';
  if (code === READ_ONLY) return 'Postgres is read-only, as it is during a failover.';
  if (code === DISK_FULL) return "Postgres' disk is full.";
  return OUTAGE_CODE.test(code) || OUTAGE_MESSAGE.test(messageOf(error)) ? 'The hub cannot reach Postgres.' : undefined;
}

/** Whether Postgres is in a state that costs the hub its lease. A lease can be renewed on a full disk. */
export function isDatabaseOutage(error: unknown): boolean {
  return codeOf(error) !== DISK_FULL && describeOutage(error) !== undefined;
}

/** Background work fails quietly during an outage, since the lease's loss has already been logged. */
export function logLevelOf(error: unknown): 'debug' | 'warn' {
  return isDatabaseOutage(error) ? 'debug' : 'warn';
}
