import { waitFor } from '../../../sandbox/wait.js';
import { numbersBelow, percentile, type Figure } from '../figures.js';
import { startFleet } from '../fleets.js';
import { watchPolls } from '../poll-window.js';
import { recover } from '../recovery.js';
import type { Rig } from '../rig.js';

/**
 * A tenth of the contexts hang, whose stand-ins are behind port-forwards, and a tenth of the clusters in the others.
 * Then all answer again, and every connection breaks.
 */
export async function* hang(rig: Rig): AsyncGenerator<Figure> {
  const { largeFleet, contexts, windowMs, pollMs } = rig.scale;
  const { hub, standIn } = await startFleet(rig, largeFleet, (number) => (number % 10 === 0 ? 'tunnelled' : 'direct'));
  const calm = await watchPolls(hub, windowMs);

  const deadContexts = standIn.contexts.filter((_, index) => index % 10 === 0);
  const namesWhere = (holds: (number: number) => boolean) =>
    numbersBelow(largeFleet).flatMap((number) => (holds(number) ? `db-${number}` : []));
  const cutOff = namesWhere((number) => deadContexts.includes(standIn.contextOf(number)));
  const deadClusters = namesWhere((number) => (number + Math.floor(number / contexts)) % 10 === 1);
  const dead = [...new Set([...cutOff, ...deadClusters])];
  standIn.hang([...deadContexts, ...deadClusters]);
  const sick = await watchPolls(hub, windowMs + pollMs, dead);
  // The run would show nothing if the hanging clusters answered after all.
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

  standIn.hang([]);
  await hub.untilHealthy(largeFleet, new Date());
  const alarms = await hub.countAlarms(undefined, dead);
  yield { name: "Hanging and answering again: the others' false alarms", value: alarms, unit: '', target: 0 };
  standIn.breakConnections(1);
  // Polls that succeeded before the break have made their readings by this time.
  yield* recover(hub, largeFleet, 'Every connection breaks', new Date(Date.now() + pollMs / 10));
}
