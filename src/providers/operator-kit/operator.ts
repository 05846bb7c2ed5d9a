import type { Translation } from '../../api/foreign.js';
import type { Labels } from '../../api/metadata.js';
import { MAX_MEMBERS } from '../../api/spread.js';
import type { SecretKeys } from '../../clients/etcd/credentials.js';
import {
  POD,
  resourceName,
  selectorOf,
  VOLUME_CLAIM,
  type Kind,
  type KubeObject,
  type Pod,
  type VolumeClaim,
} from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import { blocked, done, type HookResult } from '../../core/contract/hook-result.js';
import type { ClusterScope, Declaration, Published } from '../../core/contract/provider.js';
import type { ContextScope } from '../../core/contract/scope.js';
import type { JsonObject } from '../../lib/json.js';
import { CLIENT_PORT, managedSpecOf, referenceTo, schemeOf } from './managed-spec.js';
import type { RestoredMember } from './restore-pod.js';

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
  until?: 'NewPod' | 'NewMember' | 'Resize';
  /** An upgrade also gives the members the spec's image repository. */
  upgradeSetsImage?: boolean;
  /** Tells users what the operator does. */
  remark: string;
}

/** Secrets in the target namespace. */
export interface ClientFiles {
  /** Has the client's certificate, and the CA unless `authority` is given. */
  secret?: string;
  authority?: { secret: string; key: string };
  /** The name to verify, if not the pod's. */
  serverName?: string;
}

export interface AuthorityFiles {
  secret: string;
  cert: string;
  key: string;
}

/** A certificate that the hub issues and renews, in a Secret beside the members. */
export interface IssuedLeaf {
  secret: string;
  /** Default: the cluster's name, and the role. */
  commonName?: string;
  hosts: string[];
  /** The keys are `<file>.crt`, `<file>.key` and `<file>-ca.crt`. By default they are those of `kubernetes.io/tls`. */
  file?: string;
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
  claimName?(cluster: Declaration, ordinal: number): string;
  /** With TLS, what the hub connects with. */
  client?(cluster: Declaration): ClientFiles;
  /** By role, the certificates that the hub is to issue. `undefined` if the cluster has none from the hub. */
  certificates?(cluster: Declaration): Record<string, IssuedLeaf> | undefined;
  /** The Secret of a CA that the operator makes, and its keys. The hub issues users' certificates from it. */
  authority?(cluster: Declaration): AuthorityFiles | undefined;
  /** Further keys under which the operator reads the certificate for applications. */
  clientKeys?: SecretKeys;
  /** The paths in the hub's spec that the operator reads only when it makes the cluster. */
  fixedFields?: string[];
  /** A deleted pod comes back on the same claim, so the hub may restart the members. */
  keepsDataOnRestart?: true;
  /** The members that the operator starts first, if it starts them on claims that exist. The hub can then restore. */
  restoredMembers?(cluster: Declaration): RestoredMember[];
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
export function servicePublication(cluster: Declaration, service: string, secret?: string): Published {
  const { targetNamespace, tls } = managedSpecOf(cluster);
  return {
    endpoints: [`${schemeOf(cluster)}://${service}.${targetNamespace}.svc:${CLIENT_PORT}`],
    providerStatus: tls.enabled ? { clientSecret: `${targetNamespace}/${secret}` } : {},
  };
}

export async function checkServed(
  { resource, product }: OperatorDescriptor,
  { contextName, kube, signal }: ContextScope,
): Promise<HookResult> {
  if (await kube.serves(resource, { signal })) return done;
  return blocked(
    'OperatorMissing',
    `Context ${contextName} does not serve ${resourceName(resource)}. Install ${product}.`,
  );
}

/** Every claim that the operator has made for a cluster of this name, whoever has it now. */
export async function fetchClaims(operator: OperatorDescriptor, scope: ClusterScope): Promise<VolumeClaim[]> {
  const { cluster, kube, signal } = scope;
  const { name, namespace } = referenceTo(cluster);
  const names = Array.from({ length: MAX_MEMBERS }).flatMap(
    (_, ordinal) => operator.claimName?.(cluster, ordinal) ?? [],
  );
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
