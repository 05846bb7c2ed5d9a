import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks';
import { expect, it, onTestFinished } from 'vitest';
import { tuneRuntime } from './runtime-tuning.js';

it("carries the context, the receiver, the arguments and the length as Node's own does", () => {
  const own = Object.getOwnPropertyDescriptor(AsyncResource.prototype, 'bind')!;
  onTestFinished(() => void Object.defineProperty(AsyncResource.prototype, 'bind', own));
  const storage = new AsyncLocalStorage<string>();
  function report(this: unknown, argument: string) {
    return [storage.getStore(), this, argument];
  }
  const behaviour = () => {
    const bound = storage.run('binder', () => [
      AsyncResource.bind(report),
      AsyncResource.bind(report, 'type', 'fixed'),
    ]);
    return storage.run('caller', () => bound.map((one) => [one.length, ...one.call('receiver', 'argument')]));
  };
  const expected = behaviour();
  tuneRuntime();
  expect(behaviour()).toEqual(expected);
  expect(expected[0]).toEqual([1, 'binder', 'receiver', 'argument']);
});
