import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { GuardedClient } from './guarded-client.js';

/** Postgres refuses this wherever it would refuse a real write, and otherwise writes nothing. */
const EMPTY_WRITE = 'DELETE FROM replicas WHERE false';
/** This spills 1 MiB to a temporary file beside the tables. An update would not do, since it can reuse a page. */
const NEEDS_SPACE = "SET LOCAL work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 75000)";
/** Some servers log each temporary file, so the space is not tried for every probe. */
const SPACE_TRUSTED_MS = 30_000;

@Injectable()
export class DatabaseProbe {
  private checking?: Promise<void>;
  private hadSpaceAt = 0;

  constructor(private readonly dataSource: DataSource) {}

  /** Rejects unless a write would work on a connection of the pool. Anyone may ask, so callers share one check. */
  check(): Promise<void> {
    return (this.checking ??= this.tryWriting().finally(() => (this.checking = undefined)));
  }

  private async tryWriting(): Promise<void> {
    await this.dataSource.query(EMPTY_WRITE);
    const now = Date.now();
    if (now - this.hadSpaceAt < SPACE_TRUSTED_MS && this.hadSpaceAt > GuardedClient.diskWasFullAt) return;
    await this.dataSource.query(NEEDS_SPACE);
    this.hadSpaceAt = now;
  }
}
