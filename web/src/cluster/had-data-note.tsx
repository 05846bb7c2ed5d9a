import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { idOf } from '../api/client';
import { useProviders } from '../api/queries';
import type { Cluster } from '../api/types';
import type { Draft } from '../forms/paths';
import { useSession } from '../session/session';
import { Note } from '../ui/states';
import { syncedReasonOf } from './synced-reason';

const CAUSES: Record<string, string> = {
  HadData: 'This name had data, so the hub makes no empty cluster in its place.',
  NothingToAdopt: 'The hub has found nothing to adopt in this place.',
  RestoreFailed: 'The backup that it was to start on could not be restored.',
};

/** Whether the hub has created nothing, and waits to be told which data to start the cluster on, and where. */
export function awaitsData(cluster: Cluster): boolean {
  return Object.hasOwn(CAUSES, syncedReasonOf(cluster)) && !cluster.metadata.deletionTimestamp;
}

/** Each choice is an edit, which is previewed like any other. */
function Choices({ cluster: { metadata, spec: declared, status } }: { cluster: Cluster }): ReactNode {
  const provider = useProviders().data?.find(({ type }) => type === status.placement.provider);
  const choices: [label: string, field: string, spec: Draft][] = [
    ['Adopt what is left', 'adopt', { adopt: true }],
    ['Restore a backup', 'bootstrap.from', { bootstrap: { from: { backup: status.lastBackup?.name ?? '' } } }],
    declared.bootstrap?.empty
      ? ['Clear the earlier "start empty"', 'bootstrap.empty', {}]
      : ['Start empty', 'bootstrap.empty', { bootstrap: { empty: true } }],
  ];
  return (
    <Group gap={8} mt={8}>
      {choices
        .filter(([, field]) => provider?.supports.fields.includes(field))
        .map(([label, , spec]) => (
          <Button
            key={label}
            component={Link}
            to={`/edit/clusters/${idOf(metadata)}`}
            state={{ adopt: undefined, bootstrap: undefined, ...spec }}
            variant="default"
          >
            {label}
          </Button>
        ))}
    </Group>
  );
}

export function HadDataNote({ cluster }: { cluster: Cluster }): ReactNode {
  const { namespace, managedBy } = cluster.metadata;
  const mayEdit = useSession().may('operator', namespace) && !managedBy;
  if (!awaitsData(cluster)) return null;
  return (
    <Note tone="warn">
      {CAUSES[syncedReasonOf(cluster)]}
      {mayEdit && <Choices cluster={cluster} />}
    </Note>
  );
}
