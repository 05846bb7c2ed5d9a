import type { UndatedCondition } from '../../api/conditions.js';
import { etcdSettingOf, quotaOf, RETENTION_FLAG } from '../../api/quota.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Declaration } from '../../core/contract/scope.js';
import { canonicalJson } from '../../lib/json.js';
import { canonicalQuantity } from '../../lib/quantity.js';
import { clientSecretName } from '../operator-kit/certificates.js';
import { hostsOf, usualLeaves } from '../operator-kit/issued-secrets.js';
import {
  managedSpecOf,
  PEER_PORT,
  referenceTo,
  resourcesOf,
  spreadConstraintsOf,
  unlessEmpty,
} from '../operator-kit/managed-spec.js';
import {
  servicePublication,
  type ClientFiles,
  type ContextFacts,
  type OperatorDescriptor,
  type OperatorResource,
} from '../operator-kit/operator.js';
import type { RestoredMember } from '../operator-kit/restore-pod.js';
import { OPTIONS_ANNOTATION } from '../operator-kit/translator.js';
import { DRUID_ETCD, fromDruid, VERSION_ANNOTATION } from './foreign/etcd.js';
import { druidOptionsSchema, type DruidOptions } from './foreign/options.js';
import { imagesOf } from './foreign/releases.js';

export type DruidEtcd = OperatorResource<{
  observedGeneration?: number;
  readyReplicas?: number;
  conditions?: (Omit<UndatedCondition, 'status'> & { status: string })[];
  lastOperation?: { state?: string; description?: string };
  lastErrors?: { description?: string }[];
}>;

export const MANAGED_BY_DRUID = { 'app.kubernetes.io/managed-by': 'etcd-druid' };
export const PART_OF_LABEL = 'app.kubernetes.io/part-of';

export function druidOptionsOf({ spec }: Pick<Declaration, 'spec'>): DruidOptions {
  return druidOptionsSchema.parse(spec.providerOptions ?? {});
}

/** The sidecar and the wrapper dial their member by this name. */
function localHostOf({ name }: Declaration): string {
  return `${name}-local`;
}

function certificates(cluster: Declaration): ReturnType<typeof usualLeaves> | undefined {
  if (!managedSpecOf(cluster).tls.enabled || druidOptionsOf(cluster).etcd?.clientUrlTls) return undefined;
  const { peer, server } = hostsOf(cluster, `${cluster.name}-peer`, `${cluster.name}-client`);
  return usualLeaves(cluster, { peer, server: [...server, localHostOf(cluster)] });
}

/** No block names the CA's own Secret: druid would mount its key in every pod. */
function issuedTls(cluster: Declaration): DruidOptions['etcd'] {
  const leaves = certificates(cluster);
  if (!leaves) return undefined;
  const [peer, server] = [{ name: leaves.peer.secret }, { name: leaves.server.secret }];
  return {
    clientUrlTls: {
      tlsCASecretRef: server,
      serverTLSSecretRef: server,
      clientTLSSecretRef: { name: leaves.operator.secret },
    },
    peerUrlTls: { tlsCASecretRef: peer, serverTLSSecretRef: peer },
  };
}

function client(cluster: Declaration): ClientFiles {
  const [own, serverName] = [druidOptionsOf(cluster).etcd?.clientUrlTls, localHostOf(cluster)];
  if (!own) return { secret: clientSecretName(cluster), serverName };
  const { name: secret, dataKey: key = 'ca.crt' } = own.tlsCASecretRef;
  return { secret: own.clientTLSSecretRef.name, authority: { secret, key }, serverName };
}

function quantityOf(bytes: number): string {
  const mebibytes = bytes / 2 ** 20;
  return Number.isInteger(mebibytes) ? canonicalQuantity(`${mebibytes}Mi`) : String(bytes);
}

/** The images are always written out, so that a new druid never changes which etcd runs. */
function translate(cluster: Declaration, { storePrefix }: ContextFacts): Desired<DruidEtcd> {
  const spec = managedSpecOf(cluster);
  const { pod, storage, expose, version = '' } = spec;
  const { registry, volumeClaimTemplate, etcd, backup } = druidOptionsOf(cluster);
  const images = imagesOf(version, registry);
  const issued = issuedTls(cluster);
  const snapshotCount = etcdSettingOf(spec, 'snapshot-count');
  const annotations = {
    [OPTIONS_ANNOTATION]: canonicalJson(spec.providerOptions ?? {}),
    ...(etcd?.image && { [VERSION_ANNOTATION]: version }),
  };
  return desired(DRUID_OPERATOR.resource, {
    metadata: { ...referenceTo(cluster), annotations },
    spec: {
      replicas: spec.size,
      labels: pod.labels ?? {},
      annotations: unlessEmpty(pod.annotations),
      priorityClassName: pod.priorityClassName,
      storageCapacity: storage.size,
      storageClass: storage.storageClassName,
      volumeClaimTemplate,
      schedulingConstraints: unlessEmpty({
        affinity: unlessEmpty(pod.affinity),
        topologySpreadConstraints: unlessEmpty(
          spreadConstraintsOf(pod, { matchLabels: DRUID_OPERATOR.podLabels(cluster.name) }),
        ),
      }),
      sharedConfig: unlessEmpty({
        autoCompactionMode: etcdSettingOf(spec, 'auto-compaction-mode'),
        autoCompactionRetention: etcdSettingOf(spec, RETENTION_FLAG),
      }),
      etcd: {
        image: images?.etcd,
        // druid's own default, 8 GiB, would fill a volume of the hub's default size.
        quota: quantityOf(quotaOf(spec)),
        snapshotCount: snapshotCount && Number(snapshotCount),
        metrics: etcdSettingOf(spec, 'metrics'),
        resources: unlessEmpty(resourcesOf(pod)),
        clientService: unlessEmpty({ annotations: expose?.annotations, labels: expose?.labels }),
        ...issued,
        ...etcd,
      },
      backup: {
        image: images?.backup,
        // druid takes the scheme of etcd's readiness probe from this. Without it, no pod with TLS is ever ready.
        tls: issued?.clientUrlTls,
        ...backup,
        resources: unlessEmpty(resourcesOf(backup ?? {})),
        store: backup?.store && { ...backup.store, prefix: storePrefix },
      },
    },
  });
}

function claimName(cluster: Declaration, ordinal: number): string {
  return `${druidOptionsOf(cluster).volumeClaimTemplate ?? cluster.name}-${cluster.name}-${ordinal}`;
}

function restoredMembers(cluster: Declaration): RestoredMember[] {
  const { name, namespace } = referenceTo(cluster);
  const scheme = (certificates(cluster) ?? druidOptionsOf(cluster).etcd?.peerUrlTls) ? 'https' : 'http';
  return Array.from({ length: managedSpecOf(cluster).size }, (_, ordinal) => ({
    name: `${name}-${ordinal}`,
    peerUrl: `${scheme}://${name}-${ordinal}.${name}-peer.${namespace}.svc:${PEER_PORT}`,
    claim: claimName(cluster, ordinal),
    dataDir: 'new.etcd',
  }));
}

export const DRUID_OPERATOR: OperatorDescriptor<DruidEtcd> = {
  resource: DRUID_ETCD,
  product: "Gardener's etcd-druid",
  translate,
  read: fromDruid,
  publication: (cluster) => servicePublication(cluster, `${cluster.name}-client`, client(cluster).secret),
  podLabels: (name) => ({
    ...MANAGED_BY_DRUID,
    [PART_OF_LABEL]: name,
    'app.kubernetes.io/component': 'etcd-statefulset',
  }),
  claimName,
  client,
  certificates,
  fixedFields: ['etcd.clientUrlTls', 'etcd.peerUrlTls', 'volumeClaimTemplate'].map((path) => `providerOptions.${path}`),
  keepsDataOnRestart: true,
  restoredMembers,
  // The operator starts every member at once, each on the claim of its name.
  restartObstacle: () => undefined,
};
