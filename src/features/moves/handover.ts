import type { ClusterSpec } from '../../api/cluster.js';
import { matchesSelector, matchesLabelSelector } from '../../api/label-selector.js';
import {
  DISRUPTION_BUDGET,
  NETWORK_POLICY,
  POD,
  SERVICE,
  STATEFUL_SET,
  type Kind,
  type KubeObject,
  type ObjectWithKind,
  type StatefulSet,
} from '../../clients/kube/objects.js';
import { blocked, done, type HookResult } from '../../core/contract/hook-result.js';
import type { ClusterScope } from '../../core/contract/scope.js';
import type { PlannedStep } from '../../core/operations/procedure.js';
import { isEmpty } from '../../lib/json.js';
import { count } from '../../lib/words.js';

// An import that runs as a StatefulSet can give its Service to the copy. Each scope here is the import's.

export const HAND_OVER: PlannedStep = {
  action: 'HandOver',
  description: "Lead the source's Service to the new members, and scale its StatefulSet to 0",
  exclusive: true,
  urgent: true,
};

export function hasHandover(steps: PlannedStep[]): boolean {
  return steps.some(({ action }) => action === HAND_OVER.action);
}

export interface SourceWorkload {
  statefulSet: StatefulSet;
  /** The Services, disruption budgets and network policies that select its pods by their labels. */
  objects: ObjectWithKind[];
}

/** An operator would only start the StatefulSet again, so one that has an owner does not count. */
async function statefulSetOf({ cluster, kube, signal }: ClusterScope): Promise<StatefulSet | undefined> {
  const { namespace, selector } = cluster.spec.connection?.pods ?? {};
  if (!selector) return undefined;
  const filter = ({ spec }: StatefulSet): boolean => matchesSelector(selector, spec?.template.metadata?.labels ?? {});
  const { items } = await kube.list(STATEFUL_SET, { namespace, filter, signal });
  return items.length === 1 ? items.find(({ metadata }) => isEmpty(metadata.ownerReferences)) : undefined;
}

export async function workloadOf(scope: ClusterScope): Promise<SourceWorkload | undefined> {
  const statefulSet = await statefulSetOf(scope);
  if (!statefulSet) return undefined;
  const [{ namespace }, labels] = [statefulSet.metadata, statefulSet.spec?.template.metadata?.labels ?? {}];
  const list = async <T extends KubeObject>(
    kind: Kind<T>,
    selectorOf: (object: T) => Parameters<typeof matchesLabelSelector>[0] | undefined,
  ): Promise<ObjectWithKind[]> => {
    const filter = (object: T): boolean =>
      !isEmpty(selectorOf(object)) && matchesLabelSelector(selectorOf(object) ?? {}, labels);
    const { items } = await scope.kube.list(kind, { namespace, filter, signal: scope.signal });
    return items.map((object) => ({ kind, object }));
  };
  const objects = await Promise.all([
    // A headless Service cannot be given an address.
    list(SERVICE, ({ spec }) => (spec?.clusterIP === 'None' ? undefined : { matchLabels: spec?.selector })),
    list(DISRUPTION_BUDGET, ({ spec }) => spec?.selector),
    list(NETWORK_POLICY, ({ spec }) => spec?.podSelector),
  ]);
  return { statefulSet, objects: objects.flat() };
}

/** The import's workload, if the spec names one of its Services. The spec must be for the same Kubernetes cluster. */
export async function findHandover(
  scope: ClusterScope,
  { expose, targetNamespace }: ClusterSpec,
): Promise<SourceWorkload | undefined> {
  if (!expose?.serviceName || targetNamespace !== scope.cluster.spec.connection?.pods?.namespace) return undefined;
  const workload = await workloadOf(scope);
  const isNamed = ({ kind, object }: ObjectWithKind): boolean =>
    kind === SERVICE && object.metadata.name === expose.serviceName;
  return workload?.objects.some(isNamed) ? workload : undefined;
}

/** Clients stay on the connections that they have, so only the end of the old pods brings them to the copy. */
export async function stopSourceWorkload(scope: ClusterScope): Promise<HookResult> {
  const { cluster, kube, objects, signal } = scope;
  const { namespace, selector: labelSelector } = cluster.spec.connection?.pods ?? {};
  const [statefulSet, { items }] = await Promise.all([
    statefulSetOf(scope),
    kube.list(POD, { namespace, labelSelector, signal }),
  ]);
  if (statefulSet && statefulSet.spec?.replicas !== 0) {
    // A member that stops in its own time cancels its watches for want of a leader. One that is killed lets them resume.
    await Promise.all(items.map((pod) => kube.delete(POD, pod, { signal, gracePeriodSeconds: 1 })));
    const spec = { replicas: 0, persistentVolumeClaimRetentionPolicy: { whenScaled: 'Retain' } };
    await objects.patch(STATEFUL_SET, statefulSet, { spec });
  }
  const message = `Waiting for ${count(items.length, 'pod')} of the source to go`;
  return items.length === 0 ? done : { ...blocked('Stopping', message), retryInMs: 500 };
}

/** What the clients and the owners of the workload will see. */
export function describeHandover({ statefulSet }: SourceWorkload, { expose }: ClusterSpec): string[] {
  const { metadata, spec } = statefulSet;
  const fate = spec?.volumeClaimTemplates?.length
    ? 'its volume claims stay'
    : 'it has no volume claims, so its data is then only in the backup';
  return [
    `Service ${expose?.serviceName} keeps its name and address, and leads to the new members from the switch on.`,
    `StatefulSet ${metadata.name} is then scaled to 0, and ${fate}.`,
    'Clients lose their connections once, and must connect and log in again. Users, passwords, leases and revisions carry over, so watches resume. The cluster gets a new ID.',
  ];
}
