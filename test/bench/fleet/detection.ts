import { setTimeout as pause } from 'node:timers/promises';
import type { BenchHub } from './bench-hub.js';
import { msFor, type Figure } from './figures.js';
import type { Scale } from './scales.js';

/** The faults for the members of one real cluster. Each resolves to a function that undoes the fault. */
export interface Faults {
  kill: (member: string) => Promise<() => unknown>;
  freeze: (member: string) => Promise<() => unknown>;
}

const KSTONE = { name: "kstone's poll interval", value: 30 };

/** Injects the fault just after a new reading. Resolves to the seconds until detection, from the fault and the poll. */
async function timeNotice(hub: BenchHub, name: string, role: string, fault: Faults['kill']) {
  await hub.untilStatus(name, ({ health }) => health === 'Healthy');
  // The pod's last changes still bring early polls.
  await pause(parseInt(hub.env.ETCDHUB_POLL_INTERVAL!) / 3);
  const since = new Date().toISOString();
  let [victim, polledAt] = ['', 0];
  await hub.untilStatus(name, ({ health, observedAt, members }) => {
    victim = members.find((member: any) => member.role === role)?.name;
    polledAt = Date.parse(observedAt);
    return health === 'Healthy' && observedAt > since;
  });
  const [faultAt, undoing] = [Date.now(), fault(victim)];
  const isNoticed = ({ members }: any) => members.some((member: any) => member.name === victim && !member.healthy);
  const [ms, undo] = await Promise.all([msFor(() => hub.untilStatus(name, isNoticed)), undoing]);
  await undo();
  return { fault: ms / 1000, poll: (faultAt - polledAt + ms) / 1000 };
}

/** Times how soon the API shows a member as not healthy. A freeze counts from the last poll, its worst moment. */
export async function timeDetection(hub: BenchHub, name: string, faults: Faults, scale: Scale): Promise<Figure[]> {
  const cases = [
    ['killed', faults.kill, 'fault', 2],
    ['frozen', faults.freeze, 'poll', scale.pollMs / 1000 + 3],
  ] as const;
  const figures: Figure[] = [];
  for (const [state, fault, from, target] of cases) {
    for (const role of scale.repeats > 1 ? ['Follower', 'Leader'] : ['Follower']) {
      const value = (await timeNotice(hub, name, role, fault))[from];
      figures.push({ name: `Notice a ${state} ${role.toLowerCase()}`, value, unit: 's', baseline: KSTONE, target });
    }
  }
  return figures;
}
