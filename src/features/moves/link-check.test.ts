import { expect, it } from 'vitest';
import type { BridgingHooks } from '../../core/contract/move.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import type { StepContext } from '../../core/operations/procedure.js';
import { checkLink } from './link-check.js';

/** Fakes the probes, since the sandbox has no slow link. The fake link is slow in one direction only. */
function checkWith(westToEastMs: number, electionTimeout: number) {
  const bridging = {
    openProbe: ({ contextName }) => Promise.resolve({ host: contextName, port: 2380 }),
    roundTrip: ({ contextName }, context) =>
      Promise.resolve(contextName === 'west' && context === 'east' ? westToEastMs : 0),
    electionTimeout: () => electionTimeout,
  } satisfies Partial<BridgingHooks>;
  const scopes = ['east', 'west'].map((contextName) => ({ contextName }) as ClusterScope);
  return checkLink({} as StepContext, {
    bridging: bridging as unknown as BridgingHooks,
    network: { type: 'NodePort' },
    helperImage: '',
    scopes,
  });
}

it('wants ten of the slowest round trips within the election timeout, and names the flags that would do', async () => {
  expect(await checkWith(100, 1000)).toMatchObject({
    outcome: 'done',
    message: expect.stringContaining('about 100 ms'),
  });
  await expect(checkWith(130, 1000)).rejects.toThrow('add --election-timeout=1300 and --heartbeat-interval=130');
  expect(await checkWith(130, 1300)).toMatchObject({ outcome: 'done' });
});
