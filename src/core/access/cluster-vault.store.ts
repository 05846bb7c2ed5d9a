import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { batchLoader } from '../../platform/database/batch-loader.js';
import { Cipher } from '../../platform/database/cipher.js';
import type { Vault } from '../contract/provider.js';

type Sealed = Map<string, Buffer>;

/** A cluster's own keys, encrypted in Postgres. A vault caches its reads, so it serves one pass or poll only. */
export class ClusterVault implements Vault {
  private sealed?: Promise<Sealed>;

  constructor(
    private readonly dataSource: DataSource,
    private readonly cipher: Cipher,
    private readonly clusterUid: string,
    private readonly readSealed: (clusterUid: string) => Promise<Sealed>,
  ) {}

  async read<T>(name: string): Promise<T | undefined> {
    const sealed = (await this.load()).get(name);
    return sealed && this.cipher.open<T>(this.placeOf(name), sealed);
  }

  async write(name: string, value: unknown): Promise<void> {
    const sealed = this.cipher.seal(this.placeOf(name), value);
    await this.dataSource.query(
      `INSERT INTO cluster_secrets (cluster_uid, name, sealed_value) VALUES ($1, $2, $3)
       ON CONFLICT (cluster_uid, name) DO UPDATE SET sealed_value = excluded.sealed_value`,
      [this.clusterUid, name, sealed],
    );
    (await this.load()).set(name, sealed);
  }

  private placeOf(name: string): string {
    return `cluster ${this.clusterUid} ${name}`;
  }

  private load(): Promise<Sealed> {
    return (this.sealed ??= this.readSealed(this.clusterUid));
  }
}

@Injectable()
export class ClusterVaultStore {
  private readonly readSealed = batchLoader(async (clusterUids: readonly string[]): Promise<Sealed[]> => {
    const rows = await this.dataSource.query<{ cluster_uid: string; name: string; sealed_value: Buffer }[]>(
      'SELECT * FROM cluster_secrets WHERE cluster_uid = ANY($1)',
      [clusterUids],
    );
    return clusterUids.map(
      (uid) => new Map(rows.filter((row) => row.cluster_uid === uid).map((row) => [row.name, row.sealed_value])),
    );
  });

  constructor(
    private readonly dataSource: DataSource,
    private readonly cipher: Cipher,
  ) {}

  open(clusterUid: string): ClusterVault {
    return new ClusterVault(this.dataSource, this.cipher, clusterUid, this.readSealed);
  }
}

/** For a dry run: reads through to the real vault, and keeps its own writes in memory. */
export function scratchVault(real: Vault): Vault {
  const written = new Map<string, unknown>();
  return {
    read: <T>(name: string) => (written.has(name) ? Promise.resolve(written.get(name) as T) : real.read<T>(name)),
    write: (name, value) => Promise.resolve(void written.set(name, value)),
  };
}
