import { z } from 'zod';
import type { ClusterSpec } from '../../api/cluster.js';
import { fromImprobable } from '../../api/foreign/improbable.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Declaration, Published } from '../../core/contract/provider.js';
import {
  claimSpecOf,
  CLIENT_PORT,
  environmentOf,
  managedSpecOf,
  referenceTo,
  resourcesOf,
  unlessEmpty,
} from '../operator-kit/managed-spec.js';
import type { ContextFacts, OperatorDescriptor, OperatorResource } from '../operator-kit/operator.js';

export type OperatorCluster = OperatorResource<{
  replicas?: number;
  members?: { name: string }[];
  clusterVersion?: string;
}>;

export const IMPROBABLE_API_VERSION = 'etcd.improbable.io/v1alpha1';
const CLUSTER_NAME_LABEL = 'etcd.improbable.io/cluster-name';

export const optionsSchema = z.strictObject({ flavour: z.enum(['original', 'ondat']).optional() });

/** The original's resource is also valid for the fork, so only the fork's additions need the flavour to be named. */
export function isOndat({ providerOptions }: ClusterSpec): boolean {
  return providerOptions?.flavour === 'ondat';
}

function translate(cluster: Declaration, { storageClassName }: ContextFacts): Desired<OperatorCluster> {
  const spec = managedSpecOf(cluster);
  const { pod, storage } = spec;
  const claim = claimSpecOf({ ...spec, storage: { storageClassName, ...storage } });
  return desired(IMPROBABLE_OPERATOR.resource, {
    metadata: referenceTo(cluster),
    spec: {
      replicas: spec.size,
      version: spec.version,
      // Includes the default that the operator's webhook would add, since the webhook refuses any later difference.
      storage: { volumeClaimTemplate: { ...claim, volumeMode: 'Filesystem' } },
      tls: spec.tls.enabled ? { enabled: true } : undefined,
      podTemplate: unlessEmpty({
        metadata: unlessEmpty({ annotations: pod.annotations }),
        resources: unlessEmpty(resourcesOf(pod)),
        affinity: unlessEmpty(pod.affinity),
        tolerations: unlessEmpty(pod.tolerations),
        etcdEnv: unlessEmpty(environmentOf(spec)),
      }),
    },
  });
}

function clientSecret({ name }: Declaration): string {
  return `${name}-client`;
}

function publication(cluster: Declaration): Published {
  const { targetNamespace, tls } = managedSpecOf(cluster);
  return {
    endpoints: [`${tls.enabled ? 'https' : 'http'}://${cluster.name}.${targetNamespace}.svc:${CLIENT_PORT}`],
    providerStatus: tls.enabled ? { clientSecret: `${targetNamespace}/${clientSecret(cluster)}` } : {},
  };
}

function labelsOf(name: string): Record<string, string> {
  return { [CLUSTER_NAME_LABEL]: name };
}

export const IMPROBABLE_OPERATOR: OperatorDescriptor<OperatorCluster> = {
  resource: { apiVersion: IMPROBABLE_API_VERSION, kind: 'EtcdCluster', plural: 'etcdclusters' },
  product: "Improbable's etcd-cluster-operator, or Ondat's fork of it",
  translate,
  read: fromImprobable,
  publication,
  podLabels: labelsOf,
  claims: { labels: labelsOf },
  client: (cluster) => ({ secret: clientSecret(cluster) }),
  // The operator starts every member at once, each on the claim of its name.
  restartObstacle: () => undefined,
};
