import { useSyncExternalStore } from 'react';

/** The Date header counts whole seconds, and a reply takes time to arrive. */
const IGNORED_SKEW_MS = 2000;
const SAMPLES = 9;

const listeners = new Set<() => void>();
let samples: number[] = [];
let skewMs = 0;
let tickedAt = Date.now();

/** Ages are measured on the hub's clock, so that a wrong browser clock cannot make an old reading look fresh. */
export function noteServerTime(header: string | null): void {
  const serverTime = Date.parse(header ?? '');
  if (Number.isNaN(serverTime)) return;
  samples = [...samples, serverTime - Date.now()].slice(-SAMPLES);
  // Delay only ever lowers a sample.
  const skew = Math.max(...samples);
  skewMs = Math.abs(skew) > IGNORED_SKEW_MS ? skew : 0;
}

function tick(): void {
  tickedAt = Date.now();
  for (const listener of listeners) listener();
}

setInterval(tick, 1000);
// Timers stand still in a hidden tab.
document.addEventListener('visibilitychange', tick);

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function serverNow(): number {
  return tickedAt + skewMs;
}

export function toServerTime(localTime: number): string {
  return new Date(localTime + skewMs).toISOString();
}

/** Renders again only when what is read from the time changes. */
export function useClock<Value extends string | number | boolean>(read: (now: number) => Value): Value {
  return useSyncExternalStore(subscribe, () => read(serverNow()));
}

/** Whether a time on the browser's own clock is more than `ageMs` ago. */
export function useIsOlder(localTime: number, ageMs: number): boolean {
  return useSyncExternalStore(subscribe, () => tickedAt - localTime > ageMs);
}
