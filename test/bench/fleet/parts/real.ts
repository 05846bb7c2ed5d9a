import { setTimeout as pause } from 'node:timers/promises';
import { BenchHub, clusterOf } from '../bench-hub.js';
import { numbersBelow, type Figure } from '../figures.js';
import { startFleet } from '../fleets.js';
import { watchPolls } from '../poll-window.js';
import type { Rig } from '../rig.js';
import type { Route } from '../stand-in/stand-in.js';

/** A small fleet is polled ten times as often, or the hub's idle cost would hide it. Inspections keep their share. */
const SPEED_UP = 10;
const CLUSTERS_PER_NODE = 10;

async function importLocal(rig: Rig, hub: BenchHub): Promise<void> {
  for (const number of numbersBelow(rig.scale.realClusters))
    await hub.importEtcd(`db-${number}`, await rig.startEtcd());
}

async function createNative(rig: Rig, hub: BenchHub): Promise<void> {
  const kubes = await rig.startKubernetes(Math.ceil(rig.scale.realClusters / CLUSTERS_PER_NODE));
  for (const kube of kubes) await hub.addContext(kube.name, kube);
  for (const number of numbersBelow(rig.scale.realClusters)) {
    const context = kubes[number % kubes.length]!.name;
    await hub.apply([clusterOf(`db-${number}`, { provider: 'native', context, version: rig.build.version })]);
    // A few at a time, since all share two cores.
    await hub.untilHealthy(number - 2);
  }
}

/** Checks the stand-ins: the cost of a poll of real clusters, beside that of as many stand-ins. */
export async function* real(rig: Rig): AsyncGenerator<Figure> {
  const { realClusters, pollMs, windowMs, settlingMs } = rig.scale;
  const env = { ETCDHUB_POLL_INTERVAL: `${Math.max(500, pollMs / SPEED_UP)}ms` };
  const costOf = async (hub: BenchHub) => {
    const { cpuMs, polls } = await watchPolls(hub, Math.max(windowMs / 2, 1000));
    return cpuMs / polls;
  };
  const ways: [Route, typeof importLocal][] = [
    ['direct', importLocal],
    ['tunnelled', createNative],
  ];
  for (const [route, fill] of ways) {
    const standIns = await rig.scoped(async () => costOf((await startFleet(rig, realClusters, () => route, env)).hub));
    const value = await rig.scoped(async () => {
      const hub = await BenchHub.start(rig, env);
      await fill(rig, hub);
      await hub.untilHealthy(realClusters);
      await pause(settlingMs / SPEED_UP);
      return costOf(hub);
    });
    const baseline = { name: 'as many stand-ins', value: standIns };
    yield { name: `${realClusters} real clusters, ${route}: CPU per poll`, value, unit: 'ms', baseline };
  }
}
