import { performance } from 'node:perf_hooks';

const BEAT_MS = 100;
/** What a turn of the event loop takes beyond this counts as a stall. */
const USUAL_GAP_MS = 200;

let lastBeat: { at: number; stalledMs: number } | undefined;

/** For how long, since the first call, this process has been too busy or too frozen to read its sockets. */
export function stalledMs(): number {
  lastBeat ??= startBeating();
  return lastBeat.stalledMs + Math.max(0, performance.now() - lastBeat.at - USUAL_GAP_MS);
}

function startBeating(): NonNullable<typeof lastBeat> {
  setInterval(() => (lastBeat = { stalledMs: stalledMs(), at: performance.now() }), BEAT_MS).unref();
  return { at: performance.now(), stalledMs: 0 };
}
