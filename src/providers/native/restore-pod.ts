import type { V1PodSpec, V1Volume } from '@kubernetes/client-node';
import { versionParts } from '../../api/version.js';
import { type Container, POD, type Pod } from '../../clients/kube/objects.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Peer, PeerAddress, PodDefaults } from '../../core/contract/peer.js';
import type { DeclaredCluster } from '../../core/contract/provider.js';
import type { Seed } from '../../core/contract/seed.js';
import { NativeNames } from './names.js';
import { etcdContainerBasics, helperPodBasics, podMetadata } from './pod-basics.js';
import { DATA_PATH, peerObjectNames } from './pod-template.js';

/** A member that has been stopped, and how far the revision of its data must be bumped. */
export interface SurvivorSource {
  survivor: Peer;
  bump: number;
}

/** A peer whose claim is to be filled. It need not be stored yet. */
export interface SeededPeer extends PeerAddress {
  podDefaults: PodDefaults;
}

export const [RECEIVER, RESTORER, FINISHER] = ['receive', 'restore', 'finish'];

const SCRATCH = '/source';
const SNAPSHOT = `${SCRATCH}/snapshot.db`;
/** Every platform lets a pod keep this much in an emptyDir. GKE Autopilot evicts it above 1 GiB, unless it asks. */
const UNASKED_BYTES = 512 * 2 ** 20;
const UNFINISHED = `${DATA_PATH}/restoring`;

/** A script that takes the cluster's UID, and refuses other data: a new claim can be bound to a used volume. */
const AWAIT_SNAPSHOT = `trap 'exit 1' TERM; set -e; cd ${DATA_PATH}
if [ -e data ] && [ "$(cat restored-for)" != "$1" ]; then echo 'the volume already holds etcd data' >&2; exit 1; fi
echo "$1" > restored-for; rm -rf restoring
until [ -e ${SNAPSHOT} ]; do sleep 1; done`;
/** A data folder appears whole or not at all, and one that an earlier pod made is never replaced. */
const FINISH = `cd ${DATA_PATH} && if [ -e data ]; then rm -rf restoring; else mv restoring data; fi && sync`;

/** The command reads exactly `sizeBytes`. The snapshot file appears only if every byte came. */
export function receiveCommand(sizeBytes: number): string[] {
  const script = `set -e; cd ${SCRATCH}; rm -f part-*; head -c "$1" > part-$$; [ "$(stat -c %s part-$$)" = "$1" ]; mv part-$$ ${SNAPSHOT}`;
  return ['sh', '-c', script, RECEIVER, String(sizeBytes)];
}

export function restorePodName({ name }: PeerAddress): string {
  return `${name}-restore`;
}

export function locatingPodName({ name }: PeerAddress): string {
  return `${name}-locate`;
}

function restoreCommand(cluster: DeclaredCluster, peer: PeerAddress, peers: PeerAddress[], bump: number): string[] {
  return [
    versionParts(cluster.spec.version)[1] < 5 ? 'etcdctl' : 'etcdutl',
    'snapshot',
    'restore',
    `--name=${peer.name}`,
    `--initial-advertise-peer-urls=${peer.peerUrl}`,
    `--initial-cluster=${peers.map(({ name, peerUrl }) => `${name}=${peerUrl}`).join(',')}`,
    `--initial-cluster-token=${cluster.uid}`,
    ...(bump > 0 ? [`--bump-revision=${bump}`, '--mark-compacted'] : []),
  ];
}

function containerOf(
  cluster: DeclaredCluster,
  peer: SeededPeer,
  name: string,
  command: string[],
  readOnly = false,
): Container {
  const volumeMounts = [
    { name: 'data', mountPath: DATA_PATH },
    { name: 'source', mountPath: SCRATCH, readOnly },
  ];
  return { ...etcdContainerBasics(cluster, peer.podDefaults), name, command, volumeMounts };
}

/** The pod is scheduled as the member will be, since the volume may be bound to the node that the pod lands on. */
function seedingPod(
  cluster: DeclaredCluster,
  peer: SeededPeer,
  source: Omit<V1Volume, 'name'>,
  containers: Pick<V1PodSpec, 'initContainers' | 'containers'>,
): Desired<Pod> {
  const names = new NativeNames(cluster);
  return desired(POD, {
    metadata: {
      name: restorePodName(peer),
      namespace: names.namespace,
      ...podMetadata(cluster, peer.podDefaults),
    },
    spec: {
      ...helperPodBasics(cluster, peer.podDefaults),
      restartPolicy: 'Never',
      // Older releases resolve the member's own name, which has no record yet.
      hostAliases: [{ ip: '127.0.0.1', hostnames: [names.hostOf(peer.name)] }],
      ...containers,
      volumes: [
        { name: 'data', persistentVolumeClaim: { claimName: peerObjectNames(peer).claim } },
        { name: 'source', ...source },
      ],
    },
  });
}

/** A pod has the ephemeral storage of its largest init container. */
function withRoomFor(sizeBytes: number, container: Container): Container {
  if (sizeBytes <= UNASKED_BYTES) return container;
  const room = { 'ephemeral-storage': `${Math.ceil((sizeBytes + UNASKED_BYTES) / 2 ** 20)}Mi` };
  const { requests, limits } = container.resources ?? {};
  return { ...container, resources: { requests: { ...requests, ...room }, limits: { ...limits, ...room } } };
}

/** Fills one peer's claim. etcd's images have no shell, so a helper receives the snapshot before etcdutl runs. */
export function restorePod(
  cluster: DeclaredCluster,
  peer: SeededPeer,
  peers: PeerAddress[],
  { bump, helperImage: image, sizeBytes }: Pick<Seed, 'bump' | 'helperImage' | 'sizeBytes'>,
): Desired<Pod> {
  const script = (name: string, ...words: string[]): Container =>
    Object.assign(containerOf(cluster, peer, name, ['sh', '-c', ...words]), { image, imagePullPolicy: undefined });
  const restore = [...restoreCommand(cluster, peer, peers, bump), `--data-dir=${UNFINISHED}`, SNAPSHOT];
  const initContainers = [
    withRoomFor(sizeBytes, script(RECEIVER, AWAIT_SNAPSHOT, RECEIVER, cluster.uid)),
    containerOf(cluster, peer, RESTORER, restore),
  ];
  return seedingPod(cluster, peer, { emptyDir: {} }, { initContainers, containers: [script(FINISHER, FINISH)] });
}

/** Fills the recovered peer's claim from a stopped member's, which it only reads. A database file has no hash. */
export function copyPod(
  cluster: DeclaredCluster,
  recovered: SeededPeer,
  { survivor, bump }: SurvivorSource,
): Desired<Pod> {
  const command = [
    ...restoreCommand(cluster, recovered, [recovered], bump),
    `--data-dir=${DATA_PATH}/data`,
    '--skip-hash-check',
    `${SCRATCH}/data/member/snap/db`,
  ];
  const source = { persistentVolumeClaim: { claimName: peerObjectNames(survivor).claim } };
  return seedingPod(cluster, recovered, source, {
    containers: [containerOf(cluster, recovered, RESTORER, command, true)],
  });
}

/** Shows on which node a stopped member's volume can be mounted. It need never start. */
export function locatingPod(
  cluster: DeclaredCluster,
  recovered: SeededPeer,
  { survivor }: SurvivorSource,
): Desired<Pod> {
  const { podDefaults } = recovered;
  const container = { ...etcdContainerBasics(cluster, podDefaults), name: 'locate', command: ['etcd', '--version'] };
  return desired(POD, {
    metadata: {
      name: locatingPodName(recovered),
      namespace: new NativeNames(cluster).namespace,
      ...podMetadata(cluster, podDefaults),
    },
    spec: {
      ...helperPodBasics(cluster, podDefaults),
      restartPolicy: 'Never',
      containers: [container],
      volumes: [{ name: 'source', persistentVolumeClaim: { claimName: peerObjectNames(survivor).claim } }],
    },
  });
}
