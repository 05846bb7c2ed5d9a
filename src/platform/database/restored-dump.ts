import pg from 'pg';
import type { EntityManager } from 'typeorm';

/** Makes a database count as loaded from a dump. For files that were put back, which Postgres cannot detect. */
export async function treatAsDump(url: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query("UPDATE database_identity SET identity = ''").finally(() => client.end());
}

/** Whether the object came with a dump, and nobody has said since that it still holds. */
export async function isUnconfirmed(manager: EntityManager, id: string): Promise<boolean> {
  return (await manager.query<object[]>('SELECT FROM unconfirmed WHERE id = $1', [id])).length > 0;
}
