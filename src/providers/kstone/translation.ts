import { z } from 'zod';
import type { Kind, KubeObject } from '../../kube/objects.js';
import { desired, type Desired } from '../../kube/owned-objects.js';
import { MAX_MEMBERS } from '../../resources/cluster.js';
import { dnsSubdomain } from '../../resources/metadata.js';
import type { PodSettings } from '../../resources/pod-settings.js';
import { canonicalQuantities } from '../../resources/quantity.js';
import type { JsonObject } from '../../support/json.js';
import { flagName, managedSpecOf, type ManagedSpec } from '../common/managed-spec.js';
import type { Declaration, Published } from '../provider.js';

export interface OperatorCluster extends KubeObject {
  spec: JsonObject;
  status?: { phase?: string };
}

export const OPERATOR_CLUSTER: Kind<OperatorCluster> = {
  apiVersion: 'etcd.tkestack.io/v1alpha1',
  kind: 'EtcdCluster',
  plural: 'etcdclusters',
};

export const CLIENT_PORT = 2379;

export const optionsSchema = z.strictObject({
  extraServerCertSANs: z
    .array(z.string().regex(/^[-\w.*:]{1,253}$/, 'Must be a host name'))
    .max(100)
    .optional(),
  externalCASecret: dnsSubdomain.optional(),
});

export function serviceHost(cluster: Declaration): string {
  return `${cluster.name}-etcd.${managedSpecOf(cluster).targetNamespace}.svc.cluster.local`;
}

export function podSelector({ name }: Declaration): string {
  return `etcdcluster.etcd.tkestack.io/cluster-name=${name}`;
}

export function clientSecretName({ name }: Declaration): string {
  return `${name}-etcd-client-cert`;
}

/** Every claim that the operator could have made for the cluster. */
export function claimNames({ name }: Declaration): string[] {
  return Array.from({ length: MAX_MEMBERS }, (_, ordinal) => `etcd-data-${name}-etcd-${ordinal}`);
}

function translateResources({ requests, limits }: NonNullable<PodSettings['resources']>): JsonObject {
  // kstone writes "0" for whichever is missing. Under a request, a limit of 0 would make every pod invalid.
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
  const { pod, storage } = spec;
  const autoTLSCert = {
    autoGenerateServerCert: true,
    autoGeneratePeerCert: true,
    autoGenerateClientCert: true,
    ...optionsSchema.parse(spec.providerOptions ?? {}),
  };
  return desired(OPERATOR_CLUSTER, {
    metadata: { name: cluster.name, namespace: spec.targetNamespace, annotations: cluster.annotations },
    spec: {
      size: spec.size,
      version: spec.version,
      repository: spec.image.repository,
      secure: spec.tls.enabled ? { tls: { autoTLSCert } } : undefined,
      template: {
        labels: { ...cluster.labels, ...pod.labels },
        annotations: { ...cluster.annotations, ...pod.annotations },
        env: pod.env ?? [],
        affinity: pod.affinity ?? {},
        tolerations: pod.tolerations?.length ? pod.tolerations : undefined,
        extraArgs: extraArgs(spec),
        resources: translateResources(pod.resources ?? {}),
        persistentVolumeClaimSpec: {
          accessModes: ['ReadWriteOnce'],
          resources: { requests: { storage: storage.size } },
          storageClassName: storage.storageClassName,
        },
      },
    },
  });
}

/** How to reach the cluster, under the names that kstone gave these facts. */
export function publicationFor(cluster: Declaration): Published {
  const { size, tls, targetNamespace } = managedSpecOf(cluster);
  const importedAddr = `${tls.enabled ? 'https' : 'http'}://${serviceHost(cluster)}:${CLIENT_PORT}`;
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
