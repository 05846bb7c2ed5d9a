import { matchesLabelSelector } from '../../../api/label-selector.js';
import { LAST_APPLIED, type Labels } from '../../../api/metadata.js';
import type { TargetSpec } from '../../../api/move.js';
import { RETENTION_FLAG } from '../../../api/quota.js';
import { hasStatus } from '../../../clients/kube/errors.js';
import {
  NETWORK_POLICY,
  SERVICE,
  VOLUME_CLAIM,
  type Container,
  type NetworkPolicy,
  type Pod,
  type Service,
} from '../../../clients/kube/objects.js';
import { listStorageClasses, unlessForbidden } from '../../../clients/kube/storage-classes.js';
import type { Successor } from '../../../core/contract/move.js';
import type { ClusterScope } from '../../../core/contract/provider.js';
import { isEmpty, valueAt } from '../../../lib/json.js';
import { CLIENT_PORT, unlessEmpty } from '../../operator-kit/managed-spec.js';
import { listenerOf, memberContainerOf, settingOf } from '../etcd-pods.js';
import { releaseNameOf } from './release.js';

type Sources = NonNullable<NonNullable<TargetSpec['networkPolicy']>['from']>;

const EVERYONE: Sources = [
  { namespaceSelector: {} },
  { ipBlock: { cidr: '0.0.0.0/0' } },
  { ipBlock: { cidr: '::/0' } },
];

const TUNING_FLAGS = [
  'max-request-bytes',
  'max-txn-ops',
  'max-concurrent-streams',
  'heartbeat-interval',
  'election-timeout',
  'snapshot-count',
];

/** The annotations by which Helm, Argo CD and Flux know their objects. */
const TRACKING = /^(meta\.helm\.sh|argocd\.argoproj\.io|[a-z]+\.toolkit\.fluxcd\.io)\//;

function clientPortOf(service: Service): { port: number; nodePort?: number } | undefined {
  return service.spec?.ports?.find(({ targetPort }) => targetPort === 'client' || targetPort === CLIENT_PORT);
}

function exposeOf(service: Service): TargetSpec['expose'] {
  const { name: serviceName, annotations = {} } = service.metadata;
  const { type, loadBalancerClass, loadBalancerSourceRanges } = service.spec ?? {};
  const own = Object.entries(annotations).filter(([key]) => !TRACKING.test(key) && key !== LAST_APPLIED);
  return {
    serviceName,
    type: type === 'NodePort' || type === 'LoadBalancer' ? type : 'ClusterIP',
    nodePort: type === 'NodePort' ? clientPortOf(service)?.nodePort : undefined,
    annotations: unlessEmpty(Object.fromEntries(own)),
    loadBalancerClass,
    loadBalancerSourceRanges,
  };
}

/** Admits those whom the policies admit to the old pods, which they select by labels that the new ones lack. */
export function networkPolicyOf(all: NetworkPolicy[], labels: Labels): TargetSpec['networkPolicy'] {
  const policies = all.filter(
    ({ spec }) => spec?.policyTypes?.includes('Ingress') && matchesLabelSelector(spec.podSelector ?? {}, labels),
  );
  const sources = policies
    .flatMap(({ spec }) => spec?.ingress ?? [])
    .filter(
      ({ ports = [] }) =>
        ports.length === 0 ||
        ports.some(
          ({ port = 'client', endPort = port }) =>
            port === 'client' || (+port <= CLIENT_PORT && CLIENT_PORT <= +endPort),
        ),
    )
    .map((rule) => (valueAt(rule, ['from']) ?? []) as Sources);
  if (policies.length === 0) return undefined;
  if (sources.every(({ length }) => length > 0)) return { from: sources.flat() };
  // A policy for the whole namespace would close the new pods, unless they have one of their own.
  return policies.some(({ spec }) => matchesLabelSelector(spec?.podSelector ?? {}, {}))
    ? { from: EVERYONE }
    : undefined;
}

/** The chart's default limits are too low for a database near its quota, so only the requests carry over. */
function podSettingsOf(pod: Pod): TargetSpec['pod'] {
  const { nodeSelector, tolerations = [], priorityClassName } = pod.spec ?? {};
  const requests = memberContainerOf(pod)?.resources?.requests;
  // Kubernetes gives these to every pod.
  const own = tolerations.filter(
    ({ key, tolerationSeconds }) => !(key?.startsWith('node.kubernetes.io/') && tolerationSeconds === 300),
  );
  const settings = { resources: requests && { requests }, nodeSelector, tolerations: own, priorityClassName };
  return unlessEmpty(Object.fromEntries(Object.entries(settings).filter(([, value]) => !isEmpty(value))));
}

/** The move itself finds the quota, and a compaction that is set. */
function argsOf(pod: Pod): string[] {
  const container = memberContainerOf(pod) as Container;
  const tuned = TUNING_FLAGS.flatMap((flag) => {
    const value = settingOf(container, flag);
    return value ? `--${flag}=${value}` : [];
  });
  const mayCompact =
    settingOf(container, RETENTION_FLAG) ??
    container.envFrom?.[0] ??
    pod.spec?.volumes?.find(({ name }) => name.startsWith('config'));
  return mayCompact ? tuned : [...tuned, `--${RETENTION_FLAG}=0`];
}

async function storageOf({ kube, signal }: ClusterScope, { metadata, spec }: Pod): Promise<TargetSpec['storage']> {
  const name = spec?.volumes?.find((volume) => volume.name === 'data')?.persistentVolumeClaim?.claimName;
  const claim = name ? await kube.get(VOLUME_CLAIM, { namespace: metadata.namespace, name }, { signal }) : undefined;
  const { resources, storageClassName } = claim?.spec ?? {};
  // Kubernetes has written the default class into the claim, and the chart's values do not name it.
  const { preferred } = await listStorageClasses(kube, signal).catch(unlessForbidden);
  return {
    size: resources?.requests?.storage,
    storageClassName: storageClassName === preferred ? undefined : storageClassName,
  };
}

function warningsOf(name: string, tls: boolean, service: Service | undefined): Successor['warnings'] {
  const port = service && clientPortOf(service)?.port;
  return [
    tls &&
      "The new members have the hub's CA, and ask every client for a certificate. Give each application an EtcdUser.",
    port !== undefined &&
      port !== CLIENT_PORT &&
      `Service ${name} has the port ${port}, and will have ${CLIENT_PORT}. Applications must change it.`,
    `The names under Service ${name}-headless, and whatever selects the chart's pods by their labels, will not lead to the new members.`,
    "Run no helm upgrade from now on, and suspend whatever syncs the release. The chart's hooks remove members, and it would take its Service back.",
  ].filter((warning) => warning !== false);
}

async function readRelease(scope: ClusterScope, name: string, pod: Pod): Promise<Successor> {
  const [{ kube, signal }, { namespace, labels = {} }] = [scope, pod.metadata];
  const [service, policies, storage] = await Promise.all([
    kube.get(SERVICE, { namespace, name }, { signal }),
    kube.list(NETWORK_POLICY, { namespace, signal }),
    storageOf(scope, pod),
  ]);
  const tls = listenerOf(pod)?.tls ?? false;
  const spec = {
    targetNamespace: namespace,
    tls: { enabled: tls },
    storage,
    args: argsOf(pod),
    pod: podSettingsOf(pod),
    expose: service && exposeOf(service),
    networkPolicy: networkPolicyOf(policies.items, labels),
  };
  return { spec, warnings: warningsOf(name, tls, service) };
}

/** For a release of Bitnami's chart: the spec under which its applications go on as they are. */
export async function successorOfRelease(scope: ClusterScope, [pod]: Pod[]): Promise<Successor | undefined> {
  const name = pod && releaseNameOf(pod);
  if (!name) return undefined;
  return readRelease(scope, name, pod).catch((error: unknown) => {
    if (!hasStatus(error, 403)) throw error;
    // Without knowing who may reach the release, only the hub's own defaults are safe.
    const lack = `The hub may not read all of the chart's objects, so it keeps neither their Service nor their settings`;
    return {
      spec: {},
      warnings: [`${lack}. To keep them, run etcdhub context add ${scope.contextName} --service-account.`],
    };
  });
}
