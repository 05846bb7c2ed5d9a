// Runs before each test file, and gives it a number that no other running file has, as TEST_SLOT.
// VITEST_POOL_ID is no such number: after the unit tests, Vitest 4.1 gives both workers the same one.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { inject } from 'vitest';
import { waitFor } from '../sandbox/wait.js';

/** The kernel frees a socket's abstract name when its process ends, however it ends. */
async function claimSlot(): Promise<boolean> {
  for (const slot of inject('kubeClusters').keys()) {
    const lock = createServer()
      .unref()
      .listen(`\0${inject('scratchFolder')}/slot-${slot}`);
    const isOurs = await once(lock, 'listening').catch(() => false);
    if (!isOurs) continue;
    process.env.TEST_SLOT = String(slot);
    return true;
  }
  return false;
}

if (inject('kubeClusters').length > 0) await waitFor('an earlier test file to end', claimSlot, { intervalMs: 20 });
