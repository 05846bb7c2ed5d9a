import { MAX_MEMBERS } from '../../api/spread.js';
import type { Translation } from '../../api/foreign.js';
import type { Labels } from '../../api/metadata.js';
import {
  POD,
  selectorOf,
  VOLUME_CLAIM,
  type Kind,
  type KubeObject,
  type Pod,
  type VolumeClaim,
} from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import type { ClusterScope, Declaration, Published } from '../../core/contract/provider.js';
import type { JsonObject } from '../../lib/json.js';
import { CLIENT_PORT, managedSpecOf, referenceTo } from './managed-spec.js';

export interface OperatorResource<Status = unknown> extends KubeObject {
  spec: JsonObject;
  status?: Status;
}

/** What is found out once from a context, and then kept in the cluster's `providerStatus`. */
export type ContextFacts = Record<string, string>;

/** Describes the changes that an operator accepts, and does not pass on to its running members. */
export interface DeferralRule {
  /** Matches the paths of those changes in the spec. */
  fields: RegExp;
  /** The event that brings the changes to a member. `undefined` if none does. */
  until?: 'NewPod' | 'Resize';
  /** An upgrade also gives the members the spec's image repository. */
  upgradeSetsImage?: boolean;
  /** Tells users what the operator does. */
  remark: string;
}

/** What the hub must know about an operator. Every function is pure. */
export interface OperatorDescriptor<Resource extends OperatorResource = OperatorResource> {
  resource: Kind<Resource>;
  /** Completes the sentence "Install ...". */
  product: string;
  translate(cluster: Declaration, facts: ContextFacts): Desired<Resource>;
  /** The reverse of `translate`: a resource in the hub's terms. Throws a refusal if it cannot be read. */
  read(resource: JsonObject): Translation;
  publication(cluster: Declaration): Published;
  podLabels(name: string): Labels;
  /** The name of a member's claim. Without it, a cluster's claims are those with the labels of its pods. */
  claimName?(name: string, ordinal: number): string;
  /** With TLS, the Secret in the target namespace that the hub connects with, and the name to verify if not the pod's. */
  client?(cluster: Declaration): { secret: string; serverName?: string };
  /** Why the operator cannot start a cluster of this size on retained claims, or `undefined` if it can. */
  restartObstacle(size: number): string | undefined;
  /** For an operator that does not simply carry out a new version: what it does instead. */
  upgradeRemark?: string;
  deferral?: DeferralRule;
}

/** The `restartObstacle` of an operator that starts with one member, and adds the others once the first serves. */
export function singleMemberStartObstacle(size: number): string | undefined {
  if (size === 1) return undefined;
  return `The operator starts with one member, which has no quorum on the data of ${size}, so it cannot use them again`;
}

/** What to publish for a cluster that applications reach through one Service, with `secret` if it has TLS. */
export function servicePublication(cluster: Declaration, service: string, secret: string | undefined): Published {
  const { targetNamespace, tls } = managedSpecOf(cluster);
  return {
    endpoints: [`${tls.enabled ? 'https' : 'http'}://${service}.${targetNamespace}.svc:${CLIENT_PORT}`],
    providerStatus: tls.enabled ? { clientSecret: `${targetNamespace}/${secret}` } : {},
  };
}

/** Every claim that the operator has made for a cluster of this name, whoever has it now. */
export async function fetchClaims(operator: OperatorDescriptor, scope: ClusterScope): Promise<VolumeClaim[]> {
  const { cluster, kube, signal } = scope;
  const { name, namespace } = referenceTo(cluster);
  const names = Array.from({ length: MAX_MEMBERS }).flatMap((_, ordinal) => operator.claimName?.(name, ordinal) ?? []);
  if (names.length > 0) return kube.getEach(VOLUME_CLAIM, namespace, names, { signal });
  return (await kube.list(VOLUME_CLAIM, { namespace, labelSelector: selectorOf(operator.podLabels(name)), signal }))
    .items;
}

export async function fetchPods(operator: OperatorDescriptor, { cluster, kube, signal }: ClusterScope): Promise<Pod[]> {
  const labelSelector = selectorOf(operator.podLabels(cluster.name));
  return (await kube.list(POD, { namespace: referenceTo(cluster).namespace, labelSelector, signal })).items;
}

/** Whether the claim has no owner and is not being deleted. */
export function isLeftBehind({ metadata }: VolumeClaim): boolean {
  return !metadata.deletionTimestamp && !metadata.ownerReferences?.length;
}
