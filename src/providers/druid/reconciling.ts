import type { Labels } from '../../api/metadata.js';
import {
  CONFIG_MAP,
  selectorOf,
  SERVICE,
  STATEFUL_SET,
  type Kind,
  type KubeObject,
} from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import { blocked, done, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { ClusterScope, HookScope, ObjectFeed } from '../../core/contract/scope.js';
import { DRUID_GROUP, OPERATION_ANNOTATION } from './foreign/etcd.js';
import { MANAGED_BY_DRUID, PART_OF_LABEL, type DruidEtcd } from './translation.js';

// druid watches only its Etcd, and acts on that only when it is annotated.

const SUSPEND_ANNOTATIONS = [`${DRUID_GROUP}/suspend-etcd-spec-reconcile`, `${DRUID_GROUP}/ignore-reconciliation`];
const RECONCILE = { [OPERATION_ANNOTATION]: 'reconcile' };

export function feedOf<T extends KubeObject>(kind: Kind<T>, labels: Labels = {}): ObjectFeed<T> {
  return {
    kind,
    labelSelector: selectorOf({ ...MANAGED_BY_DRUID, ...labels }),
    clusterOf: ({ metadata }) => metadata.labels?.[PART_OF_LABEL] ?? '',
  };
}

/** What the members cannot do without, and how many of each druid makes. */
const CHILDREN: [ObjectFeed, number][] = [
  [feedOf(STATEFUL_SET), 1],
  [feedOf(SERVICE), 2],
  [feedOf(CONFIG_MAP), 1],
];

function isAsked({ metadata: { annotations = {} } }: DruidEtcd): boolean {
  return [OPERATION_ANNOTATION, 'gardener.cloud/operation'].some((key) => annotations[key] === 'reconcile');
}

/** Whether the spec has changed since druid last carried it out. */
export function isUnreconciled({ metadata, status }: DruidEtcd): boolean {
  return (status?.observedGeneration ?? Infinity) < (metadata.generation ?? 0);
}

export function failureOf({ status }: DruidEtcd): string | undefined {
  const { state, description } = status?.lastOperation ?? {};
  return state === 'Error' ? (status?.lastErrors?.[0]?.description ?? description) : undefined;
}

/** Why druid must be asked to act although the hub has nothing to change, one line each. */
export async function reasonsToAsk(scope: ClusterScope, live: DruidEtcd): Promise<string[]> {
  if (isAsked(live) || live.status?.observedGeneration === undefined || live.metadata.deletionTimestamp) return [];
  const reasons = isUnreconciled(live) ? ['druid has not carried out the last change to its Etcd'] : [];
  for (const [feed, wanted] of CHILDREN)
    if ((await scope.follow(feed)).length < wanted) reasons.push(`a ${feed.kind.kind} of druid's is missing`);
  return reasons;
}

function awaitDruid(live: DruidEtcd): HookResult {
  const suspension = SUSPEND_ANNOTATIONS.find((key) => live.metadata.annotations?.[key] !== undefined);
  if (suspension)
    return blocked(
      'OperatorSuspended',
      `druid ignores its Etcd while that has the annotation ${suspension}. Remove it.`,
    );
  const failure = failureOf(live);
  return failure
    ? blocked('OperatorFailing', `druid cannot carry out the spec: ${failure}`)
    : wait('Reconciling', 'Waiting for druid to carry out the spec. If this lasts, check that it is running', 1000);
}

/** Writes the Etcd. Once druid has made the cluster, this is done only when druid has acted on it. */
export async function writeEtcd(scope: HookScope, wanted: Desired<DruidEtcd>): Promise<HookResult> {
  const { objects } = scope;
  const { kind, object } = wanted;
  const live = await objects.fetch(kind, object.metadata);
  if (!live?.status?.lastOperation) {
    await objects.ensure(wanted);
    return done;
  }
  // A run that is under way would record a spec that comes meanwhile as carried out. A failing one reads it anew.
  const isRetrying = ['Error', 'Requeue'].includes(live.status.lastOperation?.state ?? '');
  if ((isAsked(live) || live.status.observedGeneration === undefined) && !isRetrying) return awaitDruid(live);
  const written = await objects.ensure(wanted);
  if ((await reasonsToAsk(scope, written)).length > 0)
    await objects.patchMetadata(kind, written, { annotations: RECONCILE });
  else if (!isAsked(written)) return done;
  return awaitDruid(written);
}
