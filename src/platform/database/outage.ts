import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { codeOf, messageOf } from '../../lib/errors.js';

/** A socket error, or Postgres' classes for a broken connection, too many of them, a timeout, and a server going up or down. */
const OUTAGE_CODE = /^(ECONN\w+|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENOTFOUND|EAI_AGAIN|08\w{3}|25P03|53300|57014|57P0\d)$/;
// TypeORM releases a transaction's runner when its connection breaks.
const OUTAGE_MESSAGE =
  /Connection terminated|timeout exceeded when trying to connect|not queryable|Query read timeout|already released/;

/** Whether a query failed because Postgres is unavailable, and not because the query is wrong. */
export function isDatabaseOutage(error: unknown): boolean {
  return OUTAGE_CODE.test(codeOf(error) ?? '') || OUTAGE_MESSAGE.test(messageOf(error));
}

@Injectable()
export class DatabaseProbe {
  constructor(private readonly dataSource: DataSource) {}

  /** Rejects unless Postgres answers on a connection of the pool. */
  async check(): Promise<void> {
    await this.dataSource.query('SELECT 1');
  }
}

/** Background work fails quietly during an outage, since the lease's loss has already been logged. */
export function logLevelOf(error: unknown): 'debug' | 'warn' {
  return isDatabaseOutage(error) ? 'debug' : 'warn';
}
