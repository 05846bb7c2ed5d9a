import { POD, type Pod } from '../../clients/kube/objects.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Peer, PeerAddress, PodDefaults } from '../../core/contract/peer.js';
import type { DeclaredCluster } from '../../core/contract/provider.js';
import { etcdContainerBasics, helperPodBasics, podMetadata } from '../operator-kit/pod-basics.js';
import {
  restoreCommand,
  RESTORER,
  seedingContainer,
  seedingPod,
  SOURCE_PATH,
  TARGET_PATH,
  type RestoredMember,
  type Seeding,
} from '../operator-kit/restore-pod.js';
import { NativeNames } from './names.js';
import { peerObjectNames } from './pod-template.js';
import { spreadingOf } from './spreading.js';

/** A member that has been stopped, and how far the revision of its data must be bumped. */
export interface SurvivorSource {
  survivor: Peer;
  bump: number;
}

/** A peer whose claim is to be filled. It need not be stored yet. */
export interface SeededPeer extends PeerAddress {
  podDefaults: PodDefaults;
}

export function locatingPodName({ name }: PeerAddress): string {
  return `${name}-locate`;
}

export function restoredMemberOf(peer: PeerAddress): RestoredMember {
  return { name: peer.name, peerUrl: peer.peerUrl, claim: peerObjectNames(peer).claim, dataDir: 'data' };
}

export function seedingOf(cluster: DeclaredCluster, peer: SeededPeer): Seeding {
  const { podDefaults } = peer;
  return { cluster, member: restoredMemberOf(peer), podDefaults, spreading: spreadingOf(cluster, podDefaults) };
}

/** Fills the recovered peer's claim from a stopped member's, which it only reads. A database file has no hash. */
export function copyPod(
  cluster: DeclaredCluster,
  recovered: SeededPeer,
  { survivor, bump }: SurvivorSource,
): Desired<Pod> {
  const seeding = seedingOf(cluster, recovered);
  const command = [
    ...restoreCommand(seeding, [seeding.member], bump),
    `--data-dir=${TARGET_PATH}/data`,
    '--skip-hash-check',
    `${SOURCE_PATH}/data/member/snap/db`,
  ];
  const source = { persistentVolumeClaim: { claimName: peerObjectNames(survivor).claim } };
  return seedingPod(seeding, source, { containers: [seedingContainer(seeding, RESTORER, command, true)] });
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
      ...helperPodBasics(cluster, podDefaults, spreadingOf(cluster, podDefaults)),
      restartPolicy: 'Never',
      containers: [container],
      volumes: [{ name: 'source', persistentVolumeClaim: { claimName: peerObjectNames(survivor).claim } }],
    },
  });
}
