import { performance } from 'node:perf_hooks';

const BEAT_MS = 100;
/** What a turn of the event loop takes beyond this counts as a stall. */
const USUAL_GAP_MS = 200;

let [beatAt, totalMs] = [performance.now(), 0];

/** For how long, in all, this process has been too busy or too frozen to read what arrived. */
export function stalledMs(): number {
  return totalMs + Math.max(0, performance.now() - beatAt - USUAL_GAP_MS);
}

setInterval(() => ([totalMs, beatAt] = [stalledMs(), performance.now()]), BEAT_MS).unref();
