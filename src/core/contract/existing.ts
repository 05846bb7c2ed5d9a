import type { Labels } from '../../api/metadata.js';
import type { ObjectWithKind } from '../../clients/kube/objects.js';
import type { JsonObject } from '../../lib/json.js';
import type { Peer } from './peer.js';

/** What a cluster takes over. The engine stores the peers, and then labels the objects in this order. */
export interface ExistingCluster {
  /** Names what was adopted in the event, such as "the running cluster". */
  description: string;
  /** `changes` is a merge patch for the object's metadata, beside the hub's labels. */
  objects: (ObjectWithKind & { changes?: JsonObject })[];
  peers?: Peer[];
}

/** An etcd cluster that discovery has found in a context. */
export interface DiscoveredCluster {
  source: string;
  namespace: string;
  name: string;
  /** The labels of the object that was found. They show whether a hub has managed the cluster. */
  labels?: Labels;
  /** The labels that the cluster's pods have in common. */
  podLabels?: Labels;
  notes: string[];
  /** What to declare, without the context. `undefined` if the cluster cannot be declared. */
  declaration?: { annotations?: Labels; spec: JsonObject };
}
