import type { OperationType } from '../../api/operation.js';
import type { ClusterProvider } from './provider.js';

/** The operations that a provider offers. The unconditional ones need only etcd's own API. */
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
    'Move',
    'Release',
  ];
  return offered.filter((type) => type !== undefined);
}
