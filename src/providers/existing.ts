import type { Found } from '../kube/objects.js';
import type { Labels } from '../resources/metadata.js';
import type { JsonObject } from '../support/json.js';
import type { Peer } from './peer.js';

/** What a cluster takes over. The engine stores the peers, and then labels the objects in this order. */
export interface Existing {
  /** For the event, such as "the running cluster". */
  description: string;
  /** `changes` is a merge patch for the object's metadata, beside the hub's labels. */
  objects: (Found & { changes?: JsonObject })[];
  peers?: Peer[];
}

/** An etcd that is in a context. */
export interface Finding {
  source: string;
  namespace: string;
  name: string;
  /** The labels of the object that was found. They show whether a hub has had it. */
  labels?: Labels;
  /** What the cluster's pods have in common. */
  podLabels?: Labels;
  notes: string[];
  /** What to declare, without the context. Nothing if it cannot be declared. */
  declaration?: { annotations?: Labels; spec: JsonObject };
}
