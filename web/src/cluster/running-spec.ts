import type { Cluster } from '../api/types';

/** After a move, the spec still says where the cluster started. */
export function runningSpecOf({ spec, status }: Cluster): Cluster['spec'] {
  return (status.runningSpec as Cluster['spec'] | undefined) ?? spec;
}
