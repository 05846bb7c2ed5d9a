import { setTimeout as pause } from 'node:timers/promises';
import type { BenchHub } from './bench-hub.js';
import { msFor, type Figure } from './figures.js';
import type { Scale } from './scales.js';

/** What can be done to the members of one real cluster. Each resolves to the way to undo it. */
export interface Faults {
  kill: (member: string) => Promise<() => unknown>;
  freeze: (member: string) => Promise<() => unknown>;
}

const KSTONE = { name: "kstone's poll interval", value: 30 };

/** Just after a poll, which is the worst moment. */
async function secondsToNotice(hub: BenchHub, name: string, role: string, fault: Faults['kill']): Promise<number> {
  await hub.untilStatus(name, ({ health }) => health === 'Healthy');
  // The pod's last changes still bring early polls.
  await pause(parseInt(hub.env.ETCDHUB_POLL_INTERVAL!) / 3);
  const since = new Date().toISOString();
  let victim = '';
  await hub.untilStatus(name, ({ health, observedAt, members }) => {
    victim = members.find((member: any) => member.role === role)?.name;
    return health === 'Healthy' && observedAt > since;
  });
  const undoing = fault(victim);
  const isNoticed = ({ members }: any) => members.some((member: any) => member.name === victim && !member.healthy);
  const [ms, undo] = await Promise.all([msFor(() => hub.untilStatus(name, isNoticed)), undoing]);
  await undo();
  return ms / 1000;
}

/** From a fault until the API shows the member as not healthy. */
export async function timeDetection(hub: BenchHub, name: string, faults: Faults, scale: Scale): Promise<Figure[]> {
  const cases = [
    ['killed', faults.kill, 2],
    ['frozen', faults.freeze, scale.pollMs / 1000 + 3],
  ] as const;
  const figures: Figure[] = [];
  for (const [state, fault, target] of cases) {
    for (const role of scale.repeats > 1 ? ['Follower', 'Leader'] : ['Follower']) {
      const value = await secondsToNotice(hub, name, role, fault);
      figures.push({ name: `Notice a ${state} ${role.toLowerCase()}`, value, unit: 's', baseline: KSTONE, target });
    }
  }
  return figures;
}
