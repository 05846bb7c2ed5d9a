import { expect } from 'vitest';
import { shardOf } from '../../src/platform/runtime/leases/shards.js';
import { eventually, query, type TestHub } from './test-hub.js';

/** The ID of the process that owns each shard. */
async function ownersOf(hub: TestHub): Promise<number[]> {
  const owners = 'SELECT pid FROM shards LEFT JOIN replicas USING (epoch) ORDER BY number';
  return (await query<{ pid: number }>(hub.databaseUrl, owners)).map(({ pid }) => pid);
}

/** Waits until these hubs, and no others, have equal shares. */
export function untilShared(hubs: TestHub[]): Promise<void> {
  return eventually(async () => {
    const owners = await ownersOf(hubs[0]!);
    const shares = hubs.map(({ process }) => owners.filter((pid) => pid === process.child.pid).length);
    expect(shares.reduce((sum, share) => sum + share)).toBe(owners.length);
    expect(Math.max(...shares) - Math.min(...shares)).toBeLessThanOrEqual(1);
  }, 60_000);
}

/** The hub that owns the key, and then the others. */
export async function ownerFirst(hubs: TestHub[], key: string): Promise<TestHub[]> {
  const pid = (await ownersOf(hubs[0]!))[shardOf(key)];
  const owner = hubs.find(({ process }) => process.child.pid === pid)!;
  return [owner, ...hubs.filter((hub) => hub !== owner)];
}

/** The process that runs each job that is running, by the UID of the job's row. */
export async function jobHolders({ databaseUrl }: TestHub): Promise<Map<string, number>> {
  const sql = `SELECT data ->> 'uid' AS uid, pid FROM etcdhub_jobs.job JOIN replicas ON replicas.id::text = data ->> 'holder'
    WHERE state = 'active'`;
  return new Map((await query<{ uid: string; pid: number }>(databaseUrl, sql)).map(({ uid, pid }) => [uid, pid]));
}

/** While the hub is stopped: a stand-in for a replica takes every shard and stops all jobs, until the returned function is called. */
export async function holdEveryShard({ databaseUrl }: TestHub): Promise<() => Promise<unknown>> {
  await query(
    databaseUrl,
    `WITH rival AS (
       INSERT INTO replicas (id, host, pid, session_name, version, joined_at, expires_at, claims_jobs)
       VALUES (gen_random_uuid(), 'stand-in', 1, 'stand-in', '', now(), 'infinity', true) RETURNING epoch)
     UPDATE shards SET epoch = (SELECT epoch FROM rival)`,
  );
  return () => query(databaseUrl, "DELETE FROM replicas WHERE host = 'stand-in'");
}
