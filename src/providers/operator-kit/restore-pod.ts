import type { V1PodSpec, V1Volume } from '@kubernetes/client-node';
import { versionParts } from '../../api/version.js';
import { POD, type Container, type Pod } from '../../clients/kube/objects.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { PodDefaults } from '../../core/contract/peer.js';
import type { DeclaredCluster } from '../../core/contract/scope.js';
import type { Seed } from '../../core/contract/seed.js';
import { referenceTo } from './managed-spec.js';
import { etcdContainerBasics, helperPodBasics, podMetadata, type Spreading } from './pod-basics.js';

export const [RECEIVER, RESTORER, FINISHER] = ['receive', 'restore', 'finish'];

export const TARGET_PATH = '/var/lib/etcd';
export const SOURCE_PATH = '/source';
const SNAPSHOT = `${SOURCE_PATH}/snapshot.db`;
const UNFINISHED = 'restoring';
/** Every platform lets a pod keep this much in an emptyDir. GKE Autopilot evicts it above 1 GiB, unless it asks. */
const UNASKED_BYTES = 512 * 2 ** 20;

/** A script that takes the cluster's UID and the data's folder. A new claim can be bound to a used volume. */
const AWAIT_SNAPSHOT = `trap 'exit 1' TERM; set -e; cd ${TARGET_PATH}
if [ -e "$2" ] && [ "$(cat restored-for)" != "$1" ]; then echo 'the volume already holds etcd data' >&2; exit 1; fi
echo "$1" > restored-for; rm -rf ${UNFINISHED}
until [ -e ${SNAPSHOT} ]; do sleep 1; done`;
/** A data folder appears whole or not at all, and one that an earlier pod made is never replaced. */
const FINISH = `cd ${TARGET_PATH} && { [ -e "$2" ] || mv "$1" "$2"; } && rm -rf ${UNFINISHED} && sync`;

/** A member whose volume is filled before it first starts. */
export interface RestoredMember {
  name: string;
  peerUrl: string;
  claim: string;
  /** etcd's data directory, from the root of the volume. Default: the root itself. */
  dataDir?: string;
}

/** What the pod that fills a member's claim is made from. */
export interface Seeding {
  cluster: DeclaredCluster;
  member: RestoredMember;
  podDefaults: PodDefaults;
  spreading: Spreading;
}

export type SeedTerms = Pick<Seed, 'bump' | 'helperImage' | 'sizeBytes'>;

/** The command reads exactly `sizeBytes`. The snapshot file appears only if every byte came. */
export function receiveCommand(sizeBytes: number): string[] {
  const script = `set -e; cd ${SOURCE_PATH}; rm -f part-*; head -c "$1" > part-$$; [ "$(stat -c %s part-$$)" = "$1" ]; mv part-$$ ${SNAPSHOT}`;
  return ['sh', '-c', script, RECEIVER, String(sizeBytes)];
}

export function restorePodName({ name }: { name: string }): string {
  return `${name}-restore`;
}

export function restoreCommand({ cluster, member }: Seeding, members: RestoredMember[], bump: number): string[] {
  return [
    versionParts(cluster.spec.version)[1] < 5 ? 'etcdctl' : 'etcdutl',
    'snapshot',
    'restore',
    `--name=${member.name}`,
    `--initial-advertise-peer-urls=${member.peerUrl}`,
    `--initial-cluster=${members.map(({ name, peerUrl }) => `${name}=${peerUrl}`).join(',')}`,
    `--initial-cluster-token=${cluster.uid}`,
    ...(bump > 0 ? [`--bump-revision=${bump}`, '--mark-compacted'] : []),
  ];
}

export function seedingContainer(
  { cluster, podDefaults }: Seeding,
  name: string,
  command: string[],
  readOnly = false,
): Container {
  const volumeMounts = [
    { name: 'data', mountPath: TARGET_PATH },
    { name: 'source', mountPath: SOURCE_PATH, readOnly },
  ];
  return { ...etcdContainerBasics(cluster, podDefaults), name, command, volumeMounts };
}

/** The pod is scheduled as the member will be, since the volume may be bound to the node that the pod lands on. */
export function seedingPod(
  { cluster, member, podDefaults, spreading }: Seeding,
  source: Omit<V1Volume, 'name'>,
  containers: Pick<V1PodSpec, 'initContainers' | 'containers'>,
): Desired<Pod> {
  return desired(POD, {
    metadata: { ...referenceTo(cluster, restorePodName(member)), ...podMetadata(cluster, podDefaults) },
    spec: {
      ...helperPodBasics(cluster, podDefaults, spreading),
      restartPolicy: 'Never',
      // Older releases resolve the member's own name, which has no record yet.
      hostAliases: [{ ip: '127.0.0.1', hostnames: [new URL(member.peerUrl).hostname] }],
      ...containers,
      volumes: [
        { name: 'data', persistentVolumeClaim: { claimName: member.claim } },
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

/** Fills one member's claim. etcd's images have no shell, so a helper receives the snapshot before etcdutl runs. */
export function restorePod(
  seeding: Seeding,
  members: RestoredMember[],
  { bump, helperImage: image, sizeBytes }: SeedTerms,
): Desired<Pod> {
  const { cluster, member } = seeding;
  const script = (name: string, text: string, ...words: string[]): Container =>
    Object.assign(seedingContainer(seeding, name, ['sh', '-c', text, name, ...words]), {
      image,
      imagePullPolicy: undefined,
    });
  const [made, wanted] = member.dataDir ? [UNFINISHED, member.dataDir] : [`${UNFINISHED}/member`, 'member'];
  const restore = [...restoreCommand(seeding, members, bump), `--data-dir=${TARGET_PATH}/${UNFINISHED}`, SNAPSHOT];
  const initContainers = [
    withRoomFor(sizeBytes, script(RECEIVER, AWAIT_SNAPSHOT, cluster.uid, wanted)),
    seedingContainer(seeding, RESTORER, restore),
  ];
  const containers = [script(FINISHER, FINISH, made, wanted)];
  return seedingPod(seeding, { emptyDir: {} }, { initContainers, containers });
}
