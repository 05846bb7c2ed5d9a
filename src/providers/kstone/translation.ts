import { KSTONE_OPERATOR_CLUSTER } from '../../api/kstone.js';
import type { Labels } from '../../api/metadata.js';
import type { PodSettings } from '../../api/pod-settings.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Declaration, Published } from '../../core/contract/provider.js';
import type { JsonObject } from '../../lib/json.js';
import { canonicalQuantities } from '../../lib/quantity.js';
import {
  claimSpecOf,
  CLIENT_PORT,
  flagName,
  managedSpecOf,
  PEER_PORT,
  referenceTo,
  schemeOf,
  spreadConstraintsOf,
  unlessEmpty,
  type ManagedSpec,
} from '../operator-kit/managed-spec.js';
import { singleMemberStartObstacle, type OperatorDescriptor, type OperatorResource } from '../operator-kit/operator.js';
import type { RestoredMember } from '../operator-kit/restore-pod.js';
import { fromKstoneOperator } from './foreign/operator-cluster.js';
import { kstoneOptionsSchema } from './foreign/options.js';

export type OperatorCluster = OperatorResource<{ phase?: string }>;

const DOMAIN_ANNOTATION = 'etcdcluster.etcd.tkestack.io/cluster-domain';

function serviceHost(cluster: Declaration): string {
  return `${cluster.name}-etcd.${managedSpecOf(cluster).targetNamespace}.svc.cluster.local`;
}

function clientSecretName({ name, spec }: Declaration): string {
  return (
    kstoneOptionsSchema.parse(spec.providerOptions ?? {}).externalCerts?.clientSecret ?? `${name}-etcd-client-cert`
  );
}

/** kstone passes all of a cluster's metadata down. The hub's own labels and annotations do not belong on the pods. */
function passedDown(entries: Labels): Labels {
  return Object.fromEntries(Object.entries(entries).filter(([key]) => !key.startsWith('etcdhub.dev/')));
}

function translateResources({ requests, limits }: NonNullable<PodSettings['resources']>): JsonObject {
  // kstone writes "0" for a missing CPU or memory value. Under a request, a limit of 0 would make every pod invalid.
  const zeroLimits = ['cpu', 'memory'].filter((name) => requests?.[name] === undefined).map((name) => [name, '0']);
  return {
    requests: requests && { cpu: '0', memory: '0', ...canonicalQuantities(requests) },
    limits: limits && { ...(Object.fromEntries(zeroLimits) as JsonObject), ...canonicalQuantities(limits) },
  };
}

function extraArgs({ args, tls }: ManagedSpec): string[] {
  return [
    ...(args.some((arg) => flagName(arg) === 'logger') ? [] : ['logger=zap']),
    ...(tls.enabled ? ['client-cert-auth=true'] : []),
    ...args.map((arg) => arg.replace(/^--/, '')),
  ];
}

/** The operator's resource for a cluster. */
export function translate(cluster: Declaration): Desired<OperatorCluster> {
  const spec = managedSpecOf(cluster);
  const { pod, expose: { hostnames = [] } = {} } = spec;
  const { externalCerts, ...options } = kstoneOptionsSchema.parse(spec.providerOptions ?? {});
  const annotations = passedDown(cluster.annotations);
  const autoTLSCert = {
    autoGenerateServerCert: true,
    autoGeneratePeerCert: true,
    autoGenerateClientCert: true,
    ...options,
    ...(hostnames.length > 0 && { extraServerCertSANs: [...(options.extraServerCertSANs ?? []), ...hostnames] }),
  };
  return desired(KSTONE_OPERATOR.resource, {
    metadata: { name: cluster.name, namespace: spec.targetNamespace, annotations },
    spec: {
      size: spec.size,
      version: spec.version,
      repository: spec.image.repository,
      secure: spec.tls.enabled ? { tls: externalCerts ? { externalCerts } : { autoTLSCert } } : undefined,
      template: {
        labels: { ...passedDown(cluster.labels), ...pod.labels },
        annotations: { ...annotations, ...pod.annotations },
        env: pod.env ?? [],
        affinity: pod.affinity ?? {},
        tolerations: pod.tolerations?.length ? pod.tolerations : undefined,
        topologySpreadConstraints: unlessEmpty(
          spreadConstraintsOf(pod, { matchLabels: KSTONE_OPERATOR.podLabels(cluster.name) }),
        ),
        extraArgs: extraArgs(spec),
        resources: translateResources(pod.resources ?? {}),
        persistentVolumeClaimSpec: claimSpecOf(spec),
      },
    },
  });
}

/** How to reach the cluster, under the names that kstone gave these facts. */
export function kstonePublicationFor(cluster: Declaration): Published {
  const { size, tls, targetNamespace } = managedSpecOf(cluster);
  const importedAddr = `${schemeOf(cluster)}://${serviceHost(cluster)}:${CLIENT_PORT}`;
  const memberAddresses = Array.from({ length: size }, (_, ordinal) => {
    const member = `${cluster.name}-etcd-${ordinal}`;
    const host = `${member}.${cluster.name}-etcd-headless.${targetNamespace}.svc.cluster.local`;
    return `${member}:${CLIENT_PORT}->${host}:${CLIENT_PORT}`;
  });
  return {
    endpoints: [importedAddr],
    providerStatus: {
      importedAddr,
      ...(tls.enabled && { certName: `${targetNamespace}/${clientSecretName(cluster)}` }),
      extClientURL: memberAddresses.join(','),
    },
  };
}

function claimName({ name }: Declaration, ordinal: number): string {
  return `etcd-data-${name}-etcd-${ordinal}`;
}

/** The operator starts one member, and adds the others. */
function restoredMembers(cluster: Declaration): RestoredMember[] {
  const name = `${cluster.name}-etcd-0`;
  const domain = cluster.annotations[DOMAIN_ANNOTATION] || 'cluster.local';
  const host = `${name}.${cluster.name}-etcd-headless.${referenceTo(cluster).namespace}.svc.${domain}`;
  return [{ name, peerUrl: `${schemeOf(cluster)}://${host}:${PEER_PORT}`, claim: claimName(cluster, 0) }];
}

export const KSTONE_OPERATOR: OperatorDescriptor<OperatorCluster> = {
  resource: KSTONE_OPERATOR_CLUSTER,
  product: 'kstone-etcd-operator',
  translate,
  read: fromKstoneOperator,
  publication: kstonePublicationFor,
  podLabels: (name) => ({ 'etcdcluster.etcd.tkestack.io/cluster-name': name }),
  claimName,
  authority({ name, spec }) {
    const { externalCerts, externalCASecret = `${name}-etcd-cacert` } = kstoneOptionsSchema.parse(
      spec.providerOptions ?? {},
    );
    return externalCerts ? undefined : { secret: externalCASecret, cert: 'ca.pem', key: 'ca-key.pem' };
  },
  keepsDataOnRestart: true,
  restoredMembers,
  client: (cluster) => ({ secret: clientSecretName(cluster), serverName: serviceHost(cluster) }),
  restartObstacle: singleMemberStartObstacle,
  upgradeRemark: 'The published operator never changes the image of its pods, and does not let the version be set back',
  deferral: {
    fields: /^spec\.(image|pod\.(labels|annotations))\b/,
    remark: 'The published operator does not pass this on to them',
  },
};
