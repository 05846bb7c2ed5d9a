import { setTimeout as pause } from 'node:timers/promises';
import { waitFor } from '../../../sandbox/wait.js';
import { BenchHub } from '../bench-hub.js';
import type { Figure } from '../figures.js';
import { startFleet } from '../fleets.js';
import { watchPolls } from '../poll-window.js';
import type { Rig } from '../rig.js';
import { residentMibOf } from '../usage.js';

/** A second replica joins a hub that polls stand-ins behind port-forwards. */
export async function* replicas(rig: Rig): AsyncGenerator<Figure> {
  const { mediumFleet, windowMs, settlingMs } = rig.scale;
  const { hub: first } = await startFleet(rig, mediumFleet, () => 'tunnelled');
  const alone = await watchPolls(first, windowMs);
  const fleet = `${mediumFleet} tunnelled, one hub`;
  yield { name: `${fleet}: reading age, p99`, value: alone.ageP99Seconds, unit: 's' };
  yield { name: `${fleet}: CPU`, value: alone.cores, unit: 'cores' };
  yield { name: `${fleet}: peak memory`, value: residentMibOf(first.pid, 'peak'), unit: 'MiB' };

  const second = await BenchHub.start(rig, first.env);
  const isEven = async () => (await second.scrape())('etcdhub_shards') === 128;
  const handover = waitFor('an even split', isEven, { intervalMs: 2000 }).then(() => pause(settlingMs / 4));
  yield { name: 'Handover, the most readings that were stale', value: await first.mostStaleDuring(handover), unit: '' };
  const windows = await Promise.all([first, second].map((hub) => watchPolls(hub, windowMs)));
  const polls = windows.reduce((sum, window) => sum + window.polls, 0);
  for (const [index, window] of windows.entries()) {
    const name = `Replica ${index + 1}`;
    const cores = window.cores * (1 - window.postgresCpuMs / window.cpuMs);
    yield { name: `${name}: its share of the polls`, value: (100 * window.polls) / polls, unit: '%', target: 55 };
    yield { name: `${name}: its own CPU`, value: cores, unit: 'cores' };
  }
  yield { name: 'Reading age, p99', value: windows[0]!.ageP99Seconds, unit: 's', target: 0.0012 * rig.scale.pollMs };
  yield { name: 'False alarms', value: await first.countAlarms(), unit: '', target: 0 };
}
