/**
 * A cluster's fixed offset in any interval, from 0 to below 1. It is taken from the end of the random UID: the start
 * chooses the shard, and a replica's share would crowd into one part of the interval.
 */
export function placeOf(uid: string): number {
  return parseInt(uid.slice(-8), 16) / 2 ** 32;
}

/** The cluster's first due time after `now`. A fleet's due times are spread evenly, also across restarts. */
export function nextTurn(uid: string, intervalMs: number, now: number): number {
  const offset = Math.floor(placeOf(uid) * intervalMs);
  return (Math.floor((now - offset) / intervalMs) + 1) * intervalMs + offset;
}
