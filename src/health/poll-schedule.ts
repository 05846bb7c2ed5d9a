/**
 * The first moment after `now` that is this cluster's turn. Each has a fixed place in the interval, taken from its
 * random UID, so that a fleet's polls are spread evenly and stay so across restarts.
 */
export function nextTurn(uid: string, intervalMs: number, now: number): number {
  const offset = Math.floor((parseInt(uid.slice(0, 8), 16) / 2 ** 32) * intervalMs);
  return (Math.floor((now - offset) / intervalMs) + 1) * intervalMs + offset;
}
