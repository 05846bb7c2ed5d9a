import { createHash } from 'node:crypto';

/** As many as the table `shards` has rows. Hubs of different releases must agree on this, and on the hash. */
export const SHARDS = 256;

export function shardOf(key: string): number {
  // A UID is random already, and is looked up at every poll, so it is not hashed.
  if (/^[0-9a-f]{8}-/.test(key)) return parseInt(key.slice(0, 2), 16);
  return createHash('sha256').update(key).digest().readUInt8();
}

/** How many shards fall to the replica that joined `rank`th, from 0. */
export function shareOf(rank: number, replicas: number): number {
  return Math.floor(SHARDS / replicas) + (rank < SHARDS % replicas ? 1 : 0);
}
