import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Declaration } from '../../core/contract/provider.js';
import { canonicalJson } from '../../lib/json.js';
import { clientSecretName } from '../operator-kit/certificates.js';
import { hostsOf } from '../operator-kit/issued-secrets.js';
import {
  claimSpecOf,
  environmentOf,
  managedSpecOf,
  referenceTo,
  resourcesOf,
  unlessEmpty,
} from '../operator-kit/managed-spec.js';
import {
  servicePublication,
  type ContextFacts,
  type IssuedLeaf,
  type OperatorDescriptor,
  type OperatorResource,
} from '../operator-kit/operator.js';
import { OPTIONS_ANNOTATION } from '../operator-kit/translator.js';
import { fromCoreos } from './foreign/cluster.js';
import { COREOS_API_GROUP, COREOS_CLUSTER, OPERATOR_KEYS } from './foreign/names.js';
import { optionsOf, type CoreosOptions } from './foreign/options.js';

export type OperatorCluster = OperatorResource<{
  phase?: string;
  reason?: string;
  members?: { ready?: string[] | null };
  conditions?: { type: string; status: string; lastUpdateTime?: string }[];
}>;

/** A cluster-wide operator takes only the resources with this annotation, and any other operator only those without. */
export const SCOPE_ANNOTATION = `${COREOS_API_GROUP}/scope`;

function issuedSecretNames(cluster: Declaration): Required<NonNullable<CoreosOptions['tlsSecrets']>> {
  return { peer: `${cluster.name}-peer-tls`, server: `${cluster.name}-server-tls`, client: clientSecretName(cluster) };
}

function issuesCertificates(cluster: Declaration): boolean {
  return managedSpecOf(cluster).tls.enabled && !optionsOf(cluster).tlsSecrets;
}

export function secretNamesOf(cluster: Declaration): NonNullable<CoreosOptions['tlsSecrets']> {
  return issuesCertificates(cluster) ? issuedSecretNames(cluster) : (optionsOf(cluster).tlsSecrets ?? {});
}

export function clientServiceOf(cluster: Declaration): string {
  return optionsOf(cluster).serviceName ?? `${cluster.name}-client`;
}

function certificates(cluster: Declaration): Record<string, IssuedLeaf> | undefined {
  if (!issuesCertificates(cluster)) return undefined;
  const [names, hosts] = [issuedSecretNames(cluster), hostsOf(cluster, cluster.name, clientServiceOf(cluster))];
  // Both flavours read these keys.
  return {
    peer: { secret: names.peer, hosts: hosts.peer, file: 'peer' },
    server: { secret: names.server, hosts: hosts.server, file: 'server' },
  };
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
      service: unlessEmpty({ name: serviceName, annotations: unlessEmpty(spec.expose?.annotations) }),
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
        priorityClassName: pod.priorityClassName ?? priorityClassName,
        securityContext: unlessEmpty(pod.securityContext),
      },
    },
  });
}

export const COREOS_OPERATOR: OperatorDescriptor<OperatorCluster> = {
  resource: COREOS_CLUSTER,
  product:
    "the CRD of the CoreOS etcd-operator or of ON2IT's fork, and the operator too unless providerOptions.installOperator is set",
  translate,
  read: fromCoreos,
  publication: (cluster) => servicePublication(cluster, clientServiceOf(cluster), secretNamesOf(cluster).client),
  podLabels: (name) => ({ etcd_cluster: name }),
  client: (cluster) => ({ secret: secretNamesOf(cluster).client }),
  certificates,
  clientKeys: OPERATOR_KEYS,
  fixedFields: ['providerOptions.tlsSecrets', 'providerOptions.serviceName', 'expose.annotations'],
  restartObstacle: () => 'The operator makes a new claim for every member, so it cannot use them again',
  deferral: {
    fields: /^spec\.(pod|args|image|providerOptions\.priorityClassName)\b/,
    until: 'NewPod',
    upgradeSetsImage: true,
    remark: 'The operator applies the change to each member that it adds or replaces',
  },
};
