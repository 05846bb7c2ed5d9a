import type { V1Container } from '@kubernetes/client-node';
import {
  POD,
  SERVICE,
  VOLUME_CLAIM,
  type Kind,
  type KubeObject,
  type Pod,
  type Service,
  type VolumeClaim,
} from '../../../clients/kube/objects.js';
import { desired } from '../../../clients/kube/owned-objects.js';
import type { PodDefaults } from '../../../core/contract/peer.js';
import type { TrialScope } from '../../../core/contract/provider.js';
import { claimSpecOf, CLIENT_PORT, managedSpecOf, referenceTo } from '../../operator-kit/managed-spec.js';
import { etcdContainerBasics, helperPodBasics, podMetadata } from '../../operator-kit/pod-basics.js';
import { spreadingOf } from '../spreading.js';

/** Its value is the name of the trial. */
const TRIAL_LABEL = 'etcdhub.dev/check';
/** No check takes this long, so older objects are those of a hub that was killed. */
const ABANDONED_MS = 20 * 60_000;

export const [ETCD_CONTAINER, HELPER_CONTAINER] = ['etcd', 'helper'];
export const DATA_FOLDER = '/data';

/** A script that takes the trial's name, and serves it. */
const SERVE = `trap 'exit 0' TERM; echo "$1" > /served/name; httpd -f -p ${CLIENT_PORT} -h /served & wait`;

export function trialObjects(
  { cluster, helperImage }: TrialScope,
  defaults: PodDefaults,
): { service: Service; claim: VolumeClaim; pod: Pod } {
  const { name } = cluster;
  const metadata = { ...referenceTo(cluster), labels: { [TRIAL_LABEL]: name } };
  const { labels, annotations } = podMetadata(cluster, defaults);
  const basics = etcdContainerBasics(cluster, defaults);
  const etcd: V1Container = { ...basics, name: ETCD_CONTAINER, command: ['etcd', '--version'] };
  const helper: V1Container = {
    ...basics,
    name: HELPER_CONTAINER,
    image: helperImage,
    imagePullPolicy: undefined,
    command: ['sh', '-c', SERVE, HELPER_CONTAINER, name],
    volumeMounts: [
      { name: 'data', mountPath: DATA_FOLDER },
      { name: 'served', mountPath: '/served' },
    ],
  };
  return {
    service: desired(SERVICE, {
      metadata,
      spec: { clusterIP: 'None', publishNotReadyAddresses: true, selector: metadata.labels },
    }).object,
    claim: desired(VOLUME_CLAIM, { metadata, spec: claimSpecOf(managedSpecOf(cluster)) }).object,
    pod: desired(POD, {
      metadata: { ...metadata, labels: { ...labels, ...metadata.labels }, annotations },
      spec: {
        ...helperPodBasics(cluster, defaults, spreadingOf(cluster, defaults)),
        restartPolicy: 'Never',
        activeDeadlineSeconds: ABANDONED_MS / 1000,
        hostname: name,
        subdomain: name,
        containers: [etcd, helper],
        volumes: [
          { name: 'data', persistentVolumeClaim: { claimName: name } },
          { name: 'served', emptyDir: {} },
        ],
      },
    }).object,
  };
}

/** Removes this trial's objects, and any that were abandoned. It does not end with the check's own deadline. */
export async function removeTrialObjects({ kube, cluster }: TrialScope): Promise<void> {
  const selection = { namespace: referenceTo(cluster).namespace, labelSelector: TRIAL_LABEL };
  const filter = ({ metadata }: KubeObject): boolean =>
    metadata.name === cluster.name || Date.now() - Date.parse(metadata.creationTimestamp ?? '') > ABANDONED_MS;
  for (const kind of [POD, SERVICE, VOLUME_CLAIM] as Kind[])
    for (const object of (await kube.list(kind, { ...selection, filter })).items) await kube.delete(kind, object);
}
