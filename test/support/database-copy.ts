import { inject } from 'vitest';
import { query, unique, type TestHub } from './test-hub.js';

/** Copies the hub's database. Resolves to a function that replaces the database with that copy. */
export async function copyDatabase(hub: TestHub): Promise<() => Promise<void>> {
  const [name, copy] = [new URL(hub.databaseUrl).pathname.slice(1), unique('copy').replace('-', '_')];
  const whileStopped = async (...statements: string[]) => {
    await hub.stop();
    for (const sql of statements) await query(inject('postgresUrl'), sql);
    await hub.launch();
  };
  await whileStopped(`CREATE DATABASE ${copy} TEMPLATE ${name}`);
  return () => whileStopped(`DROP DATABASE ${name}`, `ALTER DATABASE ${copy} RENAME TO ${name}`);
}
