import type { OperationType } from '../resources/operation.js';
import type { ClusterProvider } from './provider.js';

/** The first four need only etcd's own API. */
export function operationsOf({ members }: ClusterProvider): OperationType[] {
  const offered: (OperationType | undefined)[] = [
    'Defragment',
    'Compact',
    'MoveLeader',
    'ReclaimSpace',
    members && 'Upgrade',
    members && 'ReplaceMember',
    members?.recovery && 'RecoverQuorum',
    members?.rotation && 'RotateCertificates',
  ];
  return offered.filter((type) => type !== undefined);
}
