import type { ClusterStatus } from '../api/cluster-status.js';

/** A spread cluster has several, and an import may have none. */
export function contextsOf({ context, contexts }: ClusterStatus['placement']): string[] {
  return contexts ?? (context ? [context] : []);
}
