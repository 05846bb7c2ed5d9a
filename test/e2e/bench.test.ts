import { expect, it } from 'vitest';
import { run } from '../sandbox/run.js';
import { CHECKOUT } from '../support/chart.js';
import { noKubernetes } from '../support/kubernetes.js';

it.skipIf(noKubernetes)('the benchmark still measures every part', { timeout: 900_000 }, async () => {
  const args = ['--import', 'tsx', 'test/bench/fleet/main.ts', '--quick', '--json'];
  const { figures } = JSON.parse(await run(process.execPath, args, { cwd: CHECKOUT }));
  const measured = figures
    .filter(({ value }: { value: number }) => value > 0)
    .map(({ part }: { part: string }) => part);
  expect([...new Set(measured)].join(' ')).toBe('poll hang real create list backup native replicas soak');
});
