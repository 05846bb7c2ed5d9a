import type { ClusterSpec } from '../../api/cluster.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Declaration } from '../../core/contract/provider.js';
import {
  claimSpecOf,
  environmentOf,
  managedSpecOf,
  PEER_PORT,
  referenceTo,
  resourcesOf,
  schemeOf,
  unlessEmpty,
} from '../operator-kit/managed-spec.js';
import {
  servicePublication,
  type ContextFacts,
  type OperatorDescriptor,
  type OperatorResource,
} from '../operator-kit/operator.js';
import type { RestoredMember } from '../operator-kit/restore-pod.js';
import { fromImprobable, IMPROBABLE_API_VERSION } from './foreign/cluster.js';

export type OperatorCluster = OperatorResource<{
  replicas?: number;
  members?: { name: string }[];
  clusterVersion?: string;
}>;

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

function restoredMembers(cluster: Declaration): RestoredMember[] {
  return Array.from({ length: managedSpecOf(cluster).size }, (_, ordinal) => {
    const name = `${cluster.name}-${ordinal}`;
    return { name, peerUrl: `${schemeOf(cluster)}://${name}.${cluster.name}:${PEER_PORT}`, claim: name };
  });
}

export const IMPROBABLE_OPERATOR: OperatorDescriptor<OperatorCluster> = {
  resource: { apiVersion: IMPROBABLE_API_VERSION, kind: 'EtcdCluster', plural: 'etcdclusters' },
  product: "Improbable's etcd-cluster-operator, or Ondat's fork of it",
  translate,
  read: fromImprobable,
  publication: (cluster) => servicePublication(cluster, cluster.name, clientSecret(cluster)),
  podLabels: (name) => ({ 'etcd.improbable.io/cluster-name': name }),
  client: (cluster) => ({ secret: clientSecret(cluster) }),
  authority: ({ name }) => ({ secret: `${name}-ca`, cert: 'tls.crt', key: 'tls.key' }),
  keepsDataOnRestart: true,
  restoredMembers,
  // The operator starts every member at once, each on the claim of its name.
  restartObstacle: () => undefined,
};
