import { Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, named } from '../api/client';
import { useChange } from '../api/queries';
import type { Cluster } from '../api/types';
import { useSession } from '../session/session';
import { Failure, Note } from '../ui/states';

/** Says that a cluster's lineage has ended, until someone accepts the new data. */
export function DataChanged({ cluster: { metadata, status } }: { cluster: Cluster }): ReactNode {
  const { namespace } = metadata;
  const name = status.lastBackup?.name ?? '';
  const accept = useChange(() =>
    api.POST('/api/v1/namespaces/{namespace}/backups/{name}/accept', { params: named({ namespace, name }) }),
  );
  const mayAccept = useSession().may('operator', namespace);
  const previous = status.lineage?.previous;
  if (!previous) return null;
  return (
    <Note tone="bad">
      <Text className="wrap">
        The data changed, and not through the hub: {previous.cause}.{' '}
        {previous.lastBackup
          ? `The last good backup of the earlier data is ${previous.lastBackup.name}, and retention leaves it alone.`
          : 'There is no good backup of the earlier data.'}{' '}
        {mayAccept && !name && 'To accept the new data, back it up first.'}
      </Text>
      <Failure error={accept.error} />
      {mayAccept && name && (
        <Button variant="default" mt={8} loading={accept.isPending} onClick={() => accept.mutate()}>
          Accept the new data
        </Button>
      )}
    </Note>
  );
}
