import type { Labels } from '../../api/metadata.js';
import type { Kind, ObjectReference, ObjectWithKind, Pod, VolumeClaim } from '../../clients/kube/objects.js';
import type { JsonObject } from '../../lib/json.js';
import type { Successor } from './move.js';
import type { Peer } from './peer.js';
import type { ClusterScope, Declaration, DiscoveryScope } from './scope.js';

/** What a cluster takes over. The engine stores the peers, and then labels the objects in this order. */
export interface ExistingCluster {
  /** Names what was adopted in the event, such as "the running cluster". */
  description: string;
  /** `changes` is a merge patch for the object's metadata, beside the hub's labels. */
  objects: (ObjectWithKind & { changes?: JsonObject; placementId?: string })[];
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

/** How the hub finds what is downstream already. Each is optional, and none writes there. */
export interface Lookups {
  /** The clusters of this provider's kind that a context has. */
  discover?(scope: DiscoveryScope): Promise<DiscoveredCluster[]>;
  /** What a cluster that `adopts` takes over, checked against the declaration. */
  findExisting?(scope: ClusterScope): Promise<ExistingCluster | undefined>;
  /** Pure. An object that lasts as long as the cluster. The engine marks it, to notice a stale hub database. */
  anchorOf?(cluster: Declaration): { kind: Kind; reference: ObjectReference };
  /** Reads back what a stale database lacks: the vault's keys and the peers. Requeues unless the spec is what runs. */
  catchUp?(scope: ClusterScope): Promise<Peer[] | undefined>;
  /** The claims of the members in this placement. The engine keeps their volumes. */
  claimsOf?(scope: ClusterScope): Promise<VolumeClaim[]>;
  /** For a cluster whose spec does not say what runs in these pods. */
  successorOf?(scope: ClusterScope, pods: Pod[]): Promise<Successor | undefined>;
  /** Whether deleting the cluster would destroy its data, whatever the policy. */
  lacksVolumes?(scope: ClusterScope): Promise<boolean>;
}
