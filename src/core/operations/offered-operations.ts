import type { OperationType } from '../../api/operation.js';
import type { ClusterProvider } from '../contract/provider.js';

/** The operations that a provider's clusters take. Those that are named here need only etcd's own API. */
export function operationsOf({ supports: { operations = [] } }: ClusterProvider): OperationType[] {
  return [
    'Defragment',
    'Compact',
    'MoveLeader',
    'ReclaimSpace',
    'RestoreKeys',
    ...operations,
    'Move',
    'Failover',
    'Release',
  ];
}

export function offers(provider: ClusterProvider | undefined, type: OperationType): boolean {
  return provider !== undefined && operationsOf(provider).includes(type);
}

/** These stop every member and start again on other data, so the state of the old members is no obstacle to them. */
export function replacesEveryMember(type: OperationType): boolean {
  return type === 'RecoverQuorum' || type === 'Rewind' || type === 'Failover';
}
