import type { Cluster } from '../api/types';

/** A spread cluster has several, and an import may have none. */
export function contextsOf({ placement: { context, contexts } }: Pick<Cluster['status'], 'placement'>): string[] {
  return contexts ?? (context ? [context] : []);
}
