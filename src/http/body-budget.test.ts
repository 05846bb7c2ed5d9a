import { setImmediate as settle } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { MAX_INPUT_BYTES } from '../resources/input-limits.js';
import { BodyBudget } from './body-budget.js';

it('admits large bodies in turn and small ones at once, and refuses past a full queue', async () => {
  const budget = new BodyBudget();
  const [admitted, releases] = [[] as number[], [] as (() => void)[]];
  for (let index = 0; index < 102; index += 1)
    void budget.take(MAX_INPUT_BYTES, (release) => releases.push(release)).then(() => admitted.push(index));
  await budget.take(1000, () => undefined);
  await expect(budget.take(MAX_INPUT_BYTES, () => undefined)).rejects.toMatchObject({ code: 'TooManyRequests' });
  expect(admitted).toEqual([0, 1]);

  // The sender of the next in line has gone.
  for (const index of [2, 0]) releases[index]!();
  await settle();
  expect(admitted).toEqual([0, 1, 3]);
});
