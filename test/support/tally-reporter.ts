import type { Reporter, TestModule } from 'vitest/node';

/** Ends a run with one plain line of totals. A skipped test is said loudly, and in CI it fails the run. */
export default class TallyReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    const states = modules.flatMap((module) => [...module.children.allTests()].map((test) => test.result().state));
    const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map(
      (one) => states.filter((state) => state === one).length,
    );
    if (skipped) console.error(`\n!!! ${skipped} TESTS DID NOT RUN !!!`);
    if (skipped && process.env.CI) process.exitCode = 1;
    console.log(`${passed} passed, ${failed} failed`);
  }
}
