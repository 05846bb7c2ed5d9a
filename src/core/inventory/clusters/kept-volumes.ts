import { count } from '../../../lib/words.js';
import type { ClusterRecord } from './cluster.entity.js';

/** Advice for a cluster that is down, if volumes have outlived their claims: they may hold more than any backup. */
export function describeKeptVolumes({ progress }: ClusterRecord): string[] {
  const kept = progress.volumes?.unclaimed.length ?? 0;
  const advice = `The hub has kept ${count(kept, 'volume')} whose claim was deleted. If that is why the cluster is down, set spec.adopt to start on that data.`;
  return kept > 0 ? [advice] : [];
}
