import type { Restore, Schedule } from '../api/types';
import { formatTime } from '../ui/format';

export const PERIODS = ['hourly', 'daily', 'weekly', 'monthly'] as const;

export function describeKeeping({
  retention = {},
  continuous,
}: Pick<Schedule['spec'], 'retention' | 'continuous'>): string {
  const { keep, maxAge } = retention;
  const rules = [
    keep && `${keep} newest`,
    maxAge && `up to ${maxAge} old`,
    ...PERIODS.map((period) => retention[period] && `${retention[period]} ${period}`),
  ];
  const backups = rules.filter(Boolean).join(', ') || 'every backup';
  const text = continuous ? `any second of ${continuous.window}; ${backups}` : backups;
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function describeSource({ backup, objectURL, cluster, time, revision }: Restore['spec']['source']): string {
  if (!cluster) return backup ?? objectURL ?? '';
  if (revision) return `${cluster} at revision ${revision}`;
  if (!time) return `${cluster} at its latest point`;
  // A manifest keeps its time as it was typed, which only the hub can read.
  return `${cluster} as of ${/^[-\d]+T[:.\d]+Z$/.test(time) ? formatTime(time) : time}`;
}
