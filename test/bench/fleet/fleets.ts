import { setTimeout as pause } from 'node:timers/promises';
import { BenchHub } from './bench-hub.js';
import { numbersBelow } from './figures.js';
import type { Rig } from './rig.js';
import type { Route, StandIn } from './stand-in/stand-in.js';

const CLUSTERS_PER_CONTEXT = 30;

export interface Fleet {
  hub: BenchHub;
  standIn: StandIn;
  /** The time from the import request until every cluster was Healthy. */
  importMs: number;
}

/** A new hub that has imported this many stand-ins, and has settled. */
export async function startFleet(
  rig: Rig,
  size: number,
  routeOf: (number: number) => Route,
  env?: Record<string, string>,
): Promise<Fleet> {
  const { contexts, largeFleet, settlingMs } = rig.scale;
  const standIn = await rig.startStandIn(size === largeFleet ? contexts : Math.ceil(size / CLUSTERS_PER_CONTEXT));
  const hub = await BenchHub.start(rig, env);
  await standIn.addContextsTo(hub);
  const askedAt = await standIn.importInto(hub, numbersBelow(size), routeOf);
  await hub.untilHealthy(size);
  const importMs = performance.now() - askedAt;
  await pause((settlingMs * parseInt(hub.env.ETCDHUB_POLL_INTERVAL!)) / rig.scale.pollMs);
  return { hub, standIn, importMs };
}

/** Tunnels every other cluster of each context. */
export function halfTunnelled({ scale }: Rig): (number: number) => Route {
  return (number) => (Math.floor(number / scale.contexts) % 2 === 0 ? 'direct' : 'tunnelled');
}
