import type { ClusterSpec, EtcdCluster } from '../api/cluster.js';

/** The spec in effect. After a move, the declared `spec` still says where the cluster started. */
export function runningSpecOf({ spec, status }: EtcdCluster): ClusterSpec {
  return (status.runningSpec as ClusterSpec | undefined) ?? spec;
}
