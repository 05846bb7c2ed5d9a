import { defineConfig } from 'vitest/config';

// Apart from the other projects, since it needs operators that someone has installed. See docs/reference/providers.md.
export default defineConfig({
  test: {
    include: ['test/operators/*.test.ts'],
    globalSetup: 'test/operators/global-setup.ts',
    reporters: ['verbose', './test/support/tally-reporter.ts'],
    fileParallelism: false,
    // The file of an operator that is not installed has no tests.
    passWithNoTests: true,
    testTimeout: 900_000,
    hookTimeout: 300_000,
  },
});
