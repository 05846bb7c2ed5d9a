import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { run } from '../run.js';
import { overlaps, SLOTS, type Slot } from './addresses.js';
import { tether, TetherError, type Tether } from './tether.js';

export interface Lease {
  slot: Slot;
  folder: string;
  /** Removes the folder, the host's interface and route, and the cgroups. */
  release(): Promise<void>;
}

const KEEPER = fileURLToPath(new URL('keeper.sh', import.meta.url));
const SLOT_TAKEN = 75;

/** Takes the first slot that neither another sandbox nor the host's own network uses. */
export async function leaseSlot(env: NodeJS.ProcessEnv): Promise<Lease> {
  await sweepAbandonedSlots(env);
  const routes = JSON.parse(await run('ip', ['-4', '-json', 'route', 'show', 'table', 'all'], { env })) as {
    dst: string;
  }[];
  for (const slot of SLOTS) {
    if (routes.some(({ dst }) => overlaps(slot, dst))) continue;
    const keeper = await startKeeper(slot, env);
    if (keeper) return { slot, folder: keeper.greeting, release: () => keeper.cut() };
  }
  throw new Error('No address range is free for a sandbox: other sandboxes or routes of this machine cover them all.');
}

async function sweepAbandonedSlots(env: NodeJS.ProcessEnv): Promise<void> {
  for (const slot of SLOTS.filter(({ name }) => existsSync(`/run/${name}.lock`))) {
    const keeper = await startKeeper(slot, env);
    await keeper?.cut();
  }
}

async function startKeeper({ name, range }: Slot, env: NodeJS.ProcessEnv): Promise<Tether | undefined> {
  try {
    return await tether(`The clean-up of ${name}`, '/bin/sh', [KEEPER, name, range], env);
  } catch (error) {
    if (error instanceof TetherError && error.exitCode === SLOT_TAKEN) return undefined;
    throw error;
  }
}
