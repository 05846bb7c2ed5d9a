import { expect, it, vi } from 'vitest';
import { checkFence, LeaseLost, runFenced, withoutLease } from './fence.js';
import { pause } from './time.js';

const lease = { epoch: 1, id: 'a' };

it('refuses a write outside a lease, and warns of it', () => {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
  expect(checkFence).toThrow('outside a lease');
  expect(warn).toHaveBeenCalledWith(expect.any(String), expect.objectContaining({ type: 'UnfencedWrite' }));
});

it('lets work write that says it needs no lease, also after an await', async () => {
  expect(await withoutLease(() => pause(1).then(checkFence))).toBeUndefined();
});

it('checks a lease at each write, also inside work that needs none', async () => {
  let holds = true;
  const work = async () => {
    expect(checkFence()).toBe(lease);
    await pause(1);
    holds = false;
    checkFence();
  };
  await expect(withoutLease(() => runFenced({ lease, holds: () => holds }, work))).rejects.toThrow(LeaseLost);
});
