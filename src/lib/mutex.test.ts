import { expect, it } from 'vitest';
import { Mutex } from './mutex.js';
import { pause } from './time.js';

it('runs the work of one key in turn, past a failure, and that of another key meanwhile', async () => {
  const [mutex, order] = [new Mutex(), [] as string[]];
  const failing = mutex.run(() => pause(10).then(() => Promise.reject(new Error(`first ${order.push('first')}`))), 'a');
  const others = [mutex.run(async () => order.push('second'), 'a'), mutex.run(async () => order.push('other'), 'b')];
  expect(mutex.isHeld('a')).toBe(true);
  await expect(failing).rejects.toThrow('first');
  await Promise.all(others);
  expect([order, mutex.isHeld('a')]).toEqual([['other', 'first', 'second'], false]);
});
