import type { TargetSpec } from '../../api/move.js';
import type { KubeObject, ObjectWithKind } from '../../clients/kube/objects.js';
import type { HookResult, Requeue } from './hook-result.js';
import type { BridgeNetwork } from './placement.js';
import type { ClusterScope, HookScope } from './scope.js';
import type { Seed } from './seed.js';

/** What a move's target is made for. */
export interface Arrival {
  /** The source is in the same Kubernetes namespace, and holds its object names until it stops. */
  sameNamespace: boolean;
  /** The target gets an etcd of its own, from such a snapshot. Otherwise the members come there one by one. */
  copy?: Pick<Seed, 'sizeBytes' | 'bump'>;
}

/** What a move of a cluster takes for the target's spec, where the request is silent. */
export interface Successor {
  spec: TargetSpec;
  warnings: string[];
}

/** For a provider that clusters can be moved to. The scope is that of the target. */
export interface ArrivalHooks {
  /** Checks that nothing in the target is in the way. It writes nothing. */
  checkTarget(scope: ClusterScope, goesWithSource?: (object: KubeObject) => boolean): Promise<HookResult>;
  /** Runs a trial pod, to show that a member's pod would run. */
  runTrialPod(scope: ClusterScope): Promise<HookResult>;
  /** Makes all that can be made before writes stop, and publishes the endpoints. */
  prepare(scope: HookScope, arrival: Arrival): Promise<HookResult>;
  /** Fills the copy's volumes from the snapshot. `blocked` is final. */
  seed(scope: ClusterScope, seed: Seed): Promise<HookResult>;
  /** Starts the copy, and is done when every member is healthy. `blocked` is final. */
  start(scope: HookScope): Promise<HookResult>;
  /** Takes over those of an import's objects whose names the cluster needs, and leads its Service to the members. */
  takeOver(scope: HookScope, objects: ObjectWithKind[]): Promise<void>;
  /** Stops the copy, and deletes its volumes. */
  discard(scope: ClusterScope): Promise<HookResult>;
  /** Removes what `runTrialPod` and `prepare` have made, apart from the volumes. */
  cleanUp(scope: ClusterScope, sameNamespace: boolean): Promise<HookResult>;
}

/** For a provider whose update hooks can follow `scope.aim`, and so move a cluster live. */
export interface BridgingHooks {
  /** Proves that pods in these placements reach each other soon enough, and says what it measured. */
  checkLink(scopes: HookScope[], network: BridgeNetwork): Promise<string | Requeue>;
  /** Removes what `checkLink` has made in one placement. */
  close(scope: ClusterScope): Promise<HookResult>;
}
