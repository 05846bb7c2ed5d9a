import type { ClusterSpec, EtcdCluster } from '../resources/cluster.js';

/** After a move, the spec still says where the cluster started. */
export function runningSpecOf({ spec, status }: EtcdCluster): ClusterSpec {
  return (status.runningSpec as ClusterSpec | undefined) ?? spec;
}
