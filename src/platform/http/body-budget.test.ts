import { setImmediate as settle } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { MAX_INPUT_BYTES } from '../../lib/input-limits.js';
import { BodyBudget, PARSING_LIMITS } from './body-budget.js';

function budgetWithLog() {
  const budget = new BodyBudget(PARSING_LIMITS);
  const [admitted, releases] = [[] as string[], new Map<string, () => void>()];
  /** The first letter of a request's name is its tenant. */
  const send = (name: string, bytes = MAX_INPUT_BYTES) =>
    budget.take(name[0]!, bytes, (release) => releases.set(name, release)).then(() => admitted.push(name));
  const end = async (...names: string[]) => {
    for (const name of names) releases.get(name)!();
    await settle();
  };
  return { admitted, send, end };
}

it("admits a tenant's large bodies in turn and small ones at once, and refuses past its full queue", async () => {
  const { admitted, send, end } = budgetWithLog();
  for (let index = 0; index <= 100; index += 1) void send(`a${index}`);
  await send('a-small', 1000);
  await expect(send('a-more')).rejects.toMatchObject({ code: 'TooManyRequests' });
  await send('b0');
  // The client of a1, the next request in line, disconnects while it waits.
  await end('a1', 'a0');
  expect(admitted).toEqual(['a-small', 'a0', 'b0', 'a2']);
});

it('has room for a Secret beside the largest bodies, and gives tenants turns', async () => {
  const { admitted, send, end } = budgetWithLog();
  for (const name of ['a0', 'a1', 'b0', 'b1', 'c0']) void send(name);
  await send('d-secret', 2 ** 20);
  await end('d-secret', 'a0');
  expect(admitted).toEqual(['a0', 'b0', 'd-secret', 'c0']);
});
