import type { Found } from '../kube/objects.js';
import type { Labels } from '../resources/metadata.js';
import type { JsonObject } from '../support/json.js';
import type { Peer } from './peer.js';

/** What a cluster takes over. The engine stores the peers, and then labels the objects in this order. */
export interface Existing {
  /** Names what was adopted in the event, such as "the running cluster". */
  description: string;
  /** `changes` is a merge patch for the object's metadata, beside the hub's labels. */
  objects: (Found & { changes?: JsonObject })[];
  peers?: Peer[];
}

/** An etcd cluster that discovery has found in a context. */
export interface Finding {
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
