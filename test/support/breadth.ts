import { inject, it, type TestAPI } from 'vitest';

/** Set by `npm run test:all`. Without it, the end-to-end suite leaves out what would take CI past its time. */
export const IS_ALL = process.env.TEST_ALL === '1';

/** For a slow case whose code other tests also pass through. */
export const itInAll = (IS_ALL ? it : () => undefined) as (...test: Parameters<TestAPI>) => void;

/** The other tests run on the newest line, so alone it is the oldest. */
export function etcdLinesToTry() {
  return inject('etcdBuilds').slice(0, IS_ALL ? undefined : 1);
}
