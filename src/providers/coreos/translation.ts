import { fromCoreos } from '../../api/foreign/coreos.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Declaration, Published } from '../../core/contract/provider.js';
import { canonicalJson } from '../../lib/json.js';
import { clientSecretName } from '../operator-kit/certificates.js';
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
import { optionsOf, type CoreosOptions } from './options.js';

export type OperatorCluster = OperatorResource<{
  phase?: string;
  reason?: string;
  members?: { ready?: string[] | null };
  conditions?: { type: string; status: string; lastUpdateTime?: string }[];
}>;

export const COREOS_API_GROUP = 'etcd.database.coreos.com';
/** A cluster-wide operator takes only the resources with this annotation, and any other operator only those without. */
export const SCOPE_ANNOTATION = `${COREOS_API_GROUP}/scope`;
/** Lets a hub that has lost its database tell which Secrets it issued, and whether it installed the operator. */
export const OPTIONS_ANNOTATION = 'etcdhub.dev/provider-options';

export function issuedSecretNames(cluster: Declaration): Required<NonNullable<CoreosOptions['tlsSecrets']>> {
  return { peer: `${cluster.name}-peer-tls`, server: `${cluster.name}-server-tls`, client: clientSecretName(cluster) };
}

export function issuesCertificates(cluster: Declaration): boolean {
  return managedSpecOf(cluster).tls.enabled && !optionsOf(cluster).tlsSecrets;
}

export function secretNamesOf(cluster: Declaration): NonNullable<CoreosOptions['tlsSecrets']> {
  return issuesCertificates(cluster) ? issuedSecretNames(cluster) : (optionsOf(cluster).tlsSecrets ?? {});
}

export function clientServiceOf(cluster: Declaration): string {
  return optionsOf(cluster).serviceName ?? `${cluster.name}-client`;
}

function translate(cluster: Declaration, { flavour }: ContextFacts): Desired<OperatorCluster> {
  const spec = managedSpecOf(cluster);
  const { pod, providerOptions } = spec;
  const { serviceName, busyboxImage, priorityClassName } = optionsOf(cluster);
  const { peer, server, client } = secretNamesOf(cluster);
  const scope = cluster.annotations[SCOPE_ANNOTATION];
  const annotations = {
    ...(scope && { [SCOPE_ANNOTATION]: scope }),
    [OPTIONS_ANNOTATION]: canonicalJson(providerOptions ?? {}),
  };
  return desired(COREOS_OPERATOR.resource, {
    metadata: { ...referenceTo(cluster), annotations },
    spec: {
      size: spec.size,
      // The original adds the v of the tag itself, and the fork does not.
      version: flavour === 'on2it' ? `v${spec.version}` : spec.version,
      repository: spec.image.repository,
      TLS: unlessEmpty({ static: { member: { peerSecret: peer, serverSecret: server }, operatorSecret: client } }),
      service: unlessEmpty({ name: serviceName }),
      pod: {
        labels: unlessEmpty(pod.labels),
        annotations: unlessEmpty(pod.annotations),
        nodeSelector: unlessEmpty(pod.nodeSelector),
        affinity: unlessEmpty(pod.affinity),
        tolerations: unlessEmpty(pod.tolerations),
        resources: unlessEmpty(resourcesOf(pod)),
        etcdEnv: unlessEmpty(environmentOf(spec)),
        persistentVolumeClaimSpec: claimSpecOf(spec),
        busyboxImage,
        priorityClassName,
      },
    },
  });
}

function publication(cluster: Declaration): Published {
  const { targetNamespace, tls } = managedSpecOf(cluster);
  return {
    endpoints: [
      `${tls.enabled ? 'https' : 'http'}://${clientServiceOf(cluster)}.${targetNamespace}.svc:${CLIENT_PORT}`,
    ],
    providerStatus: tls.enabled ? { clientSecret: `${targetNamespace}/${secretNamesOf(cluster).client}` } : {},
  };
}

function labelsOf(name: string): Record<string, string> {
  return { etcd_cluster: name };
}

export const COREOS_OPERATOR: OperatorDescriptor<OperatorCluster> = {
  resource: { apiVersion: `${COREOS_API_GROUP}/v1beta2`, kind: 'EtcdCluster', plural: 'etcdclusters' },
  product:
    "the CRD of the CoreOS etcd-operator or of ON2IT's fork, and the operator too unless providerOptions.installOperator is set",
  translate,
  read: fromCoreos,
  publication,
  podLabels: labelsOf,
  claims: { labels: labelsOf },
  client: (cluster) => ({ secret: secretNamesOf(cluster).client ?? '' }),
  restartObstacle: () => 'The operator makes a new claim for every member, so it cannot use them again',
  deferral: {
    fields: /^spec\.(pod|args|image|providerOptions\.priorityClassName)\b/,
    until: 'NewPod',
    upgradeSetsImage: true,
    remark: 'The operator applies the change to each member that it adds or replaces',
  },
};
