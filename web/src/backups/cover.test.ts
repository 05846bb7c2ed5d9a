import { expect, it } from 'vitest';
import type { Schedule } from '../api/types';
import { summarize } from './cover';

const schedule = (status: object, paused = false) =>
  ({ spec: { paused }, status: { conditions: [], ...status } }) as unknown as Schedule;

it('shows the earliest next run, whichever schedule is the worst', () => {
  const failing = schedule({ nextRunTime: '2026-01-02T03:00:00Z', conditions: [{ status: 'False' }] });
  const hourly = schedule({ nextRunTime: '2026-01-01T11:00:00Z' });
  expect(summarize([hourly, failing, schedule({}, true)], undefined)).toMatchObject({
    worst: failing,
    nextRunTime: '2026-01-01T11:00:00Z',
  });
});

it('shows the drill that ended last, whether a schedule or a user started it', () => {
  const byHand = { phase: 'Failed', backup: 'a', time: '2026-01-02T00:00:00Z' };
  const passed = (completionTime: string) => schedule({ lastDrill: { phase: 'Passed', completionTime } });
  expect(summarize([], byHand).lastDrill).toBe('Failed');
  expect(summarize([passed('2026-01-01T00:00:00Z')], byHand).lastDrill).toBe('Failed');
  expect(summarize([passed('2026-01-03T00:00:00Z')], byHand).lastDrill).toBe('Passed');
});
