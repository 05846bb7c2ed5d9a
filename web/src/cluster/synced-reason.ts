import type { Cluster } from '../api/types';

export function syncedReasonOf({ status }: Cluster): string {
  return status.conditions.find(({ type }) => type === 'Synced')?.reason ?? '';
}
