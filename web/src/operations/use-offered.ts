import { useProviders } from '../api/queries';
import type { Cluster } from '../api/types';
import { useSession } from '../session/session';
import { isOffered, type OperationType } from './operation-kinds';

/** The operations that the cluster's provider has, and that the user may start. */
export function useOffered({ metadata: { namespace }, status }: Cluster): OperationType[] {
  const session = useSession();
  const provider = useProviders().data?.find(({ type }) => type === status.placement.provider);
  if (!provider || !session.may('operator', namespace)) return [];
  // The plan of RestoreKeys lists keys.
  return provider.supports.operations
    .filter(isOffered)
    .filter((type) => type !== 'RestoreKeys' || session.may('keys', namespace));
}
