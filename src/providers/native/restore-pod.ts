import type { V1Container, V1PodSpec, V1Volume } from '@kubernetes/client-node';
import { versionParts } from '../../api/version.js';
import { POD, type Pod } from '../../clients/kube/objects.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Peer, PeerAddress } from '../../core/contract/peer.js';
import type { DeclaredCluster } from '../../core/contract/provider.js';
import type { Seed } from '../../core/contract/seed.js';
import { managedSpecOf } from '../operator-kit/managed-spec.js';
import { NativeNames } from './names.js';
import { DATA_PATH, etcdContainerBasics, peerObjectNames, podBasics } from './pod-template.js';

/** A member that has been stopped, and how far the revision of its data must be bumped. */
export interface SurvivorSource {
  survivor: Peer;
  bump: number;
}

export const RECEIVER = 'receive';

const SCRATCH = '/source';
const SNAPSHOT = `${SCRATCH}/snapshot.db`;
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

function containerOf(cluster: DeclaredCluster, name: string, command: string[], readOnly = false): V1Container {
  const volumeMounts = [
    { name: 'data', mountPath: DATA_PATH },
    { name: 'source', mountPath: SCRATCH, readOnly },
  ];
  return { ...etcdContainerBasics(cluster), name, command, volumeMounts };
}

/** The pod is scheduled as the member will be, since the volume may be bound to the node that the pod lands on. */
function seedingPod(
  cluster: DeclaredCluster,
  peer: PeerAddress,
  source: Omit<V1Volume, 'name'>,
  containers: Pick<V1PodSpec, 'initContainers' | 'containers'>,
): Desired<Pod> {
  const names = new NativeNames(cluster);
  const { labels, annotations } = managedSpecOf(cluster).pod;
  return desired(POD, {
    metadata: {
      name: restorePodName(peer),
      namespace: names.namespace,
      labels: { 'app.kubernetes.io/name': 'etcd', ...labels },
      annotations,
    },
    spec: {
      ...podBasics(cluster),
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

/** Fills one peer's claim. etcd's images have no shell, so a helper receives the snapshot before etcdutl runs. */
export function restorePod(
  cluster: DeclaredCluster,
  peer: PeerAddress,
  peers: PeerAddress[],
  { bump, helperImage: image }: Pick<Seed, 'bump' | 'helperImage'>,
): Desired<Pod> {
  const script = (name: string, ...words: string[]): V1Container =>
    Object.assign(containerOf(cluster, name, ['sh', '-c', ...words]), { image });
  const restore = [...restoreCommand(cluster, peer, peers, bump), `--data-dir=${UNFINISHED}`, SNAPSHOT];
  const initContainers = [
    script(RECEIVER, AWAIT_SNAPSHOT, RECEIVER, cluster.uid),
    containerOf(cluster, 'restore', restore),
  ];
  return seedingPod(cluster, peer, { emptyDir: {} }, { initContainers, containers: [script('finish', FINISH)] });
}

/** Fills the recovered peer's claim from a stopped member's, which it only reads. A database file has no hash. */
export function copyPod(
  cluster: DeclaredCluster,
  recovered: PeerAddress,
  { survivor, bump }: SurvivorSource,
): Desired<Pod> {
  const command = [
    ...restoreCommand(cluster, recovered, [recovered], bump),
    `--data-dir=${DATA_PATH}/data`,
    '--skip-hash-check',
    `${SCRATCH}/data/member/snap/db`,
  ];
  const source = { persistentVolumeClaim: { claimName: peerObjectNames(survivor).claim } };
  return seedingPod(cluster, recovered, source, { containers: [containerOf(cluster, 'restore', command, true)] });
}
