import type { Kind, KubeObject } from '../kube/objects.js';
import type { ClusterStatus } from '../resources/cluster-status.js';
import { API_GROUP, API_VERSION } from '../resources/metadata.js';
import type { JsonObject } from '../support/json.js';

/** An EtcdCluster in the hub cluster. Its spec has passed the CRD's schema, and no more. */
export interface ClusterResource extends KubeObject {
  spec?: JsonObject & { connection?: { secretRef?: { name?: string } } };
  status?: Partial<ClusterStatus>;
}

export const CLUSTER_RESOURCE: Kind<ClusterResource> = {
  apiVersion: API_VERSION,
  kind: 'EtcdCluster',
  plural: 'etcdclusters',
};

/** Holds the resource until its cluster's clean-up is confirmed. */
export const FINALIZER = `${API_GROUP}/cleanup`;
