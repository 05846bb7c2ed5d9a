import type { BenchHub } from './bench-hub.js';
import type { Figure } from './figures.js';

/** Measures the hub's recovery after `cause` has cost it every connection. */
export async function* recover(hub: BenchHub, size: number, cause: string, since: Date): AsyncGenerator<Figure> {
  const stale = await hub.mostStaleDuring(hub.untilHealthy(size, since));
  yield { name: `${cause}, until all are polled again`, value: (Date.now() - +since) / 1000, unit: 's' };
  yield { name: `${cause}, the most readings that were stale`, value: stale, unit: '' };
  yield { name: `${cause}, false alarms`, value: await hub.countAlarms(since), unit: '', target: 0 };
}
