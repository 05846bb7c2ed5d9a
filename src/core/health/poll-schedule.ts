/**
 * A cluster's fixed offset in any interval, from 0 to below 1. It is taken from the end of the random UID: the start
 * chooses the shard, and a replica's share would crowd into one part of the interval.
 */
export function jitterOf(uid: string): number {
  return parseInt(uid.slice(-8), 16) / 2 ** 32;
}

/** The cluster's first due time after `now`. A fleet's due times are spread evenly, also across restarts. */
export function nextDueTime(uid: string, intervalMs: number, now: number): number {
  const offset = Math.floor(jitterOf(uid) * intervalMs);
  return (Math.floor((now - offset) / intervalMs) + 1) * intervalMs + offset;
}
