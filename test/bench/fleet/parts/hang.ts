import { waitFor } from '../../../sandbox/wait.js';
import { numbersBelow, percentile, type Figure } from '../figures.js';
import { startFleet } from '../fleets.js';
import { watchPolls } from '../poll-window.js';
import type { Rig } from '../rig.js';
import { residentMibOf } from '../usage.js';

/** Stand-ins behind port-forwards. Then a tenth of the contexts hang, and a tenth of the clusters in the others. */
export async function* hang(rig: Rig): AsyncGenerator<Figure> {
  const { largeFleet, contexts, windowMs, pollMs } = rig.scale;
  const { hub, standIn, importMs } = await startFleet(rig, largeFleet, () => 'tunnelled');
  const calm = await watchPolls(hub, windowMs);
  const name = `${largeFleet} tunnelled`;
  yield { name: `${name}: import, until all are Healthy`, value: importMs / 1000, unit: 's' };
  yield { name: `${name}: reading age, p99`, value: calm.ageP99Seconds, unit: 's', target: 0.0012 * pollMs };
  yield { name: `${name}: false alarms since the import`, value: await hub.countAlarms(), unit: '', target: 0 };
  yield {
    name: `${name}: polls for each round of inspections`,
    value: calm.polls / calm.inspections,
    unit: '',
    target: 6.6,
  };
  yield { name: `${name}: CPU`, value: calm.cores, unit: 'cores', target: 1 };
  yield { name: `${name}: CPU per poll`, value: calm.cpuMs / calm.polls, unit: 'ms' };
  yield { name: `${name}: peak memory`, value: residentMibOf(hub.pid, 'peak'), unit: 'MiB', target: 2048 };

  const deadContexts = standIn.contexts.filter((_, index) => index % 10 === 0);
  const namesWhere = (holds: (number: number) => boolean) =>
    numbersBelow(largeFleet).flatMap((number) => (holds(number) ? `db-${number}` : []));
  const cutOff = namesWhere((number) => deadContexts.includes(standIn.contextOf(number)));
  const deadClusters = namesWhere((number) => (number + Math.floor(number / contexts)) % 10 === 1);
  const dead = [...new Set([...cutOff, ...deadClusters])];
  standIn.hang([...deadContexts, ...deadClusters]);
  const sick = await watchPolls(hub, windowMs + pollMs, dead);
  // The run would show nothing if they answered after all.
  const isSeen = async () => (await hub.count("readings WHERE health <> 'Healthy'")) >= dead.length;
  await waitFor('the hanging clusters to be noticed', isSeen, { timeoutMs: 30_000 });

  const without = (value: number) => ({ baseline: { name: 'with none hanging', value }, target: 1.1 * value });
  const lately = (samples: number[]) => percentile(samples.slice(samples.length / 2), 0.5);
  yield {
    name: "Hanging: the others' reading age, p99",
    value: sick.ageP99Seconds,
    unit: 's',
    ...without(calm.ageP99Seconds),
  };
  yield { name: "Hanging: the others' readings that were not Healthy", value: sick.unhealthy, unit: '', target: 0 };
  yield { name: 'Hanging: memory', value: lately(sick.residentMib), unit: 'MiB', ...without(lately(calm.residentMib)) };
  yield { name: 'Hanging: CPU', value: sick.cores, unit: 'cores', baseline: without(calm.cores).baseline };
}
