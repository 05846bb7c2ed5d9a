import type { AppliedItem } from '../api/types';
import { isWithin, valueAt, type Draft } from '../forms/paths';

/** Where each kind has a schedule's spec. */
const SPECS: Partial<Record<AppliedItem['kind'], string>> = {
  EtcdBackupSchedule: 'spec',
  EtcdBackupPolicy: 'spec.template',
};
const DEFAULT_WINDOW = '7d';
const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };

/** The hub has already checked the text. */
function secondsOf(window: unknown): number {
  const parts = [...(typeof window === 'string' ? window : DEFAULT_WINDOW).matchAll(/([\d.]+)([a-z]+)/g)];
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_SECONDS[unit] ?? 0), 0);
}

/** What a change to a schedule, or to a policy's template, takes away. */
export function scheduleLossOf({ kind, changes }: AppliedItem, draft?: Draft, stored?: Draft): string | undefined {
  const spec = SPECS[kind];
  if (!spec) return undefined;
  const [retention, continuous, window] = [`${spec}.retention`, `${spec}.continuous`, `${spec}.continuous.window`];
  const isLengthened = draft && stored && secondsOf(valueAt(draft, window)) >= secondsOf(valueAt(stored, window));
  const losses = [
    changes.some((path) => isWithin(path, retention)) &&
      (!draft || valueAt(draft, retention)) &&
      'Backups beyond the new retention are destroyed',
    changes.includes(continuous) &&
      !valueAt(draft, continuous) &&
      'Without continuous, changes are no longer kept, and the recovery window ends',
    changes.includes(window) && !isLengthened && 'With a shorter window, the changes before it are destroyed',
  ];
  return losses.filter(Boolean).join('. ') || undefined;
}
