import type { Reporter, TestModule } from 'vitest/node';

export const ONLY_IN_ALL = '[only in test:all]';

/** Ends a run with one plain line of totals. A test that could not run is said loudly, and in CI it fails the run. */
export default class TallyReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    const tests = modules.flatMap((module) => [...module.children.allTests()]);
    const inState = (state: string) => tests.filter((test) => test.result().state === state);
    const skipped = inState('skipped');
    const leftOut = skipped.filter(({ fullName }) => fullName.includes(ONLY_IN_ALL));
    for (const { fullName } of leftOut) console.log(`skipped: ${fullName}`);
    const unable = skipped.length - leftOut.length;
    if (unable) console.error(`\n!!! ${unable} TESTS DID NOT RUN !!!`);
    if (unable && process.env.CI) process.exitCode = 1;
    console.log(`${inState('passed').length} passed, ${inState('failed').length} failed, ${skipped.length} skipped`);
  }
}
