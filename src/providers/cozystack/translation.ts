import type { UndatedCondition } from '../../api/conditions.js';
import { etcdSettingOf, QUOTA_FLAG, RETENTION_FLAG } from '../../api/quota.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Declaration } from '../../core/contract/scope.js';
import { canonicalJson, type JsonObject } from '../../lib/json.js';
import { clientSecretName } from '../operator-kit/certificates.js';
import { hostsOf, usualLeaves } from '../operator-kit/issued-secrets.js';
import {
  managedSpecOf,
  PEER_PORT,
  referenceTo,
  resourcesOf,
  spreadConstraintsOf,
  unlessEmpty,
  type ManagedSpec,
} from '../operator-kit/managed-spec.js';
import {
  servicePublication,
  type ClientFiles,
  type ContextFacts,
  type OperatorDescriptor,
  type OperatorResource,
} from '../operator-kit/operator.js';
import { OPTIONS_ANNOTATION } from '../operator-kit/translator.js';
import { COZYSTACK_CLUSTER, COZYSTACK_GROUP, fromCozystack } from './foreign/cluster.js';
import { cozystackOptionsSchema, type CozystackOptions } from './foreign/options.js';

export type CozystackCluster = OperatorResource<{ clusterID?: string; conditions?: UndatedCondition[] }>;

/** The operator's Services select by this label alone. */
export const COZYSTACK_CLUSTER_LABEL = `${COZYSTACK_GROUP}/cluster`;

export function cozystackOptionsOf({ spec }: Declaration): CozystackOptions {
  return cozystackOptionsSchema.parse(spec.providerOptions ?? {});
}

/** In a restore, the claim from which the operator's first member reads the data. */
export function snapshotClaimName({ name }: Declaration): string {
  return `${name}-snapshot`;
}

function certificates(cluster: Declaration): ReturnType<typeof usualLeaves> | undefined {
  if (!managedSpecOf(cluster).tls.enabled || cozystackOptionsOf(cluster).tls) return undefined;
  return usualLeaves(cluster, hostsOf(cluster, cluster.name, `${cluster.name}-client`));
}

function tlsOf(cluster: Declaration): CozystackOptions['tls'] {
  const leaves = certificates(cluster);
  if (!leaves) return cozystackOptionsOf(cluster).tls;
  const { server, operator, peer } = leaves;
  return {
    client: { serverSecretRef: { name: server.secret }, operatorClientSecretRef: { name: operator.secret } },
    peer: { secretRef: { name: peer.secret } },
  };
}

/** With certificates of the user's own, the hub connects as the operator does. */
export function clientFilesOf(cluster: Declaration): ClientFiles {
  const { client } = cozystackOptionsOf(cluster).tls ?? {};
  if (!client) return { secret: clientSecretName(cluster) };
  const { serverSecretRef, operatorClientSecretRef, certManager } = client;
  return {
    secret: certManager?.operatorClientIssuerRef
      ? `${cluster.name}-operator-client-tls`
      : operatorClientSecretRef?.name,
    authority: { secret: serverSecretRef?.name ?? `${cluster.name}-server-tls`, key: 'ca.crt' },
  };
}

/** The operator never compacts unless it is asked to, so the hub keeps an hour of history, as under `native`. */
function etcdOptionsOf(spec: ManagedSpec): JsonObject {
  const [quota, snapshotCount] = [QUOTA_FLAG, 'snapshot-count'].map((flag) => etcdSettingOf(spec, flag));
  const [mode, retention] = ['auto-compaction-mode', RETENTION_FLAG].map((flag) => etcdSettingOf(spec, flag));
  return {
    quotaBackendBytes: quota && Number(quota),
    snapshotCount: snapshotCount && Number(snapshotCount),
    autoCompactionMode: mode,
    autoCompactionRetention: retention ?? (mode ? undefined : '1h'),
  };
}

function translate(cluster: Declaration, { restoredFrom }: ContextFacts): Desired<CozystackCluster> {
  const spec = managedSpecOf(cluster);
  const { pod } = spec;
  const matchLabels = COZYSTACK_OPERATOR.podLabels(cluster.name);
  const annotations = { [OPTIONS_ANNOTATION]: canonicalJson(spec.providerOptions ?? {}) };
  return desired(COZYSTACK_OPERATOR.resource, {
    metadata: { ...referenceTo(cluster), annotations },
    spec: {
      replicas: spec.size,
      version: spec.version,
      storage: spec.storage,
      tls: unlessEmpty(tlsOf(cluster)),
      options: etcdOptionsOf(spec),
      resources: unlessEmpty(resourcesOf(pod)),
      affinity: unlessEmpty(pod.affinity),
      topologySpreadConstraints: unlessEmpty(spreadConstraintsOf(pod, { matchLabels })),
      imagePullSecrets: unlessEmpty(pod.imagePullSecrets),
      additionalMetadata: unlessEmpty({ labels: unlessEmpty(pod.labels), annotations: unlessEmpty(pod.annotations) }),
      progressDeadlineSeconds: cozystackOptionsOf(cluster).progressDeadlineSeconds,
      // The hub has restored the snapshot once already, to bump its revision, which the operator cannot.
      bootstrap: restoredFrom && {
        restore: { source: { pvc: { claimName: restoredFrom, subPath: 'member/snap/db' } } },
      },
    },
  });
}

export const COZYSTACK_OPERATOR: OperatorDescriptor<CozystackCluster> = {
  resource: COZYSTACK_CLUSTER,
  product: "Cozystack's etcd-operator, v0.5 or later",
  translate,
  read: fromCozystack,
  publication(cluster) {
    const { secret, authority } = clientFilesOf(cluster);
    return servicePublication(cluster, `${cluster.name}-client`, secret ?? authority?.secret);
  },
  podLabels: (name) => ({ [COZYSTACK_CLUSTER_LABEL]: name, 'app.kubernetes.io/instance': name }),
  client: clientFilesOf,
  certificates,
  fixedFields: ['providerOptions.tls'],
  keepsDataOnRestart: true,
  restoredMembers(cluster) {
    const name = snapshotClaimName(cluster);
    return [{ name, peerUrl: `http://localhost:${PEER_PORT}`, claim: name }];
  },
  restartObstacle: () => 'The operator gives every member a new name and a new claim, so it cannot use them again',
  deferral: {
    fields: /^spec\.(pod|args)\b/,
    until: 'NewMember',
    remark: 'The operator applies the change to each new member. Run etcdhub replace-member for each of the others',
  },
};
