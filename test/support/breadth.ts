import { describe, it, type TestAPI, type TestContext } from 'vitest';
import { ONLY_IN_ALL } from './tally-reporter.js';

/** Set by `npm run test:all`. Without it, the end-to-end suite skips what would take CI past its time. */
export const IS_ALL = process.env.TEST_ALL === '1';

/** The mark in the name of each test that is skipped on purpose. Any other skipped test fails CI. */
const MARK = IS_ALL ? '' : ` ${ONLY_IN_ALL}`;

const testInAll = IS_ALL ? it : it.skip;

/** Declares a test that only `npm run test:all` runs: a slow case whose code other tests also pass through. */
export const itInAll = ((name: string, ...rest: []) => testInAll(name + MARK, ...rest)) as (
  ...test: Parameters<TestAPI>
) => void;

/** Declares a suite that only `npm run test:all` runs, in place of `describe.skipIf(cannotRun)`. */
export function describeInAll(cannotRun = false) {
  const suiteInAll = IS_ALL && !cannotRun ? describe : describe.skip;
  return (name: string, suite: () => void) => suiteInAll(name + MARK, suite);
}

/** One test for each case. CI runs the first. */
export function itFirstInCi<Case>(
  cases: Case[],
  nameOf: (one: Case) => string,
  test: (one: Case, context: TestContext) => Promise<void>,
): void {
  for (const [index, one] of cases.entries())
    (index === 0 ? it : itInAll)(nameOf(one), (context) => test(one, context));
}
