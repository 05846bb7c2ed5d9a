import { defineConfig } from 'vitest/config';
import { LongestFirst } from './test/support/longest-first.js';

// Some of these files freeze their Kubernetes clusters, so each worker has a pair of its own.
const onRealComponents = {
  globalSetup: 'test/support/global-setup.ts',
  setupFiles: ['test/support/worker-slot.ts', 'test/support/without-lease.ts'],
  maxWorkers: Number(process.env.TEST_WORKERS ?? 2),
  sequence: { groupOrder: 1 },
  testTimeout: 120_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 30_000, interval: 100 } },
};

export default defineConfig({
  test: {
    reporters: ['default', './test/support/tally-reporter.ts'],
    sequence: { sequencer: LongestFirst },
    projects: [
      {
        test: {
          name: 'unit',
          include: [
            'src/**/*.test.ts',
            'web/src/**/*.test.ts',
            'test/sandbox/**/*.test.ts',
            'test/simulation/*.test.ts',
            'test/layout.test.ts',
          ],
          exclude: ['**/*.e2e.test.ts'],
          // Vitest would leave one of two cores idle.
          maxWorkers: '100%',
          testTimeout: 30_000,
        },
      },
      { test: { name: 'integration', include: ['test/integration/*.test.ts'], ...onRealComponents } },
      {
        test: {
          name: 'e2e',
          include: ['test/e2e/*.test.ts'],
          ...onRealComponents,
          // With more, two cores run some thirty etcd servers, and members miss their deadlines.
          maxConcurrency: 2,
          testTimeout: 420_000,
        },
      },
      {
        test: {
          name: 'sandbox',
          include: ['test/sandbox/**/*.e2e.test.ts'],
          fileParallelism: false,
          testTimeout: 420_000,
          hookTimeout: 420_000,
          expect: onRealComponents.expect,
        },
      },
    ],
  },
});
