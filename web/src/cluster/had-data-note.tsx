import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { idOf } from '../api/client';
import type { Cluster } from '../api/types';
import type { Draft } from '../forms/paths';
import { useSession } from '../session/session';
import { Note } from '../ui/states';

/** For a cluster that the hub will not make empty. Each way out is an edit, which is previewed like any other. */
export function HadDataNote({ cluster: { metadata, status } }: { cluster: Cluster }): ReactNode {
  const mayEdit = useSession().may('operator', metadata.namespace) && !metadata.managedBy;
  const isHeld = status.conditions.some(({ type, reason }) => type === 'Synced' && reason === 'HadData');
  if (!isHeld || metadata.deletionTimestamp) return null;
  const choices: [string, Draft][] = [
    ['Adopt what is left', { adopt: true, bootstrap: undefined }],
    ['Restore a backup', { adopt: undefined, bootstrap: { from: { backup: status.lastBackup?.name ?? '' } } }],
    ['Start empty', { adopt: undefined, bootstrap: { empty: true } }],
  ];
  return (
    <Note tone="warn">
      This name had data, so the hub makes no empty cluster in its place until you choose.
      {mayEdit && (
        <Group gap={8} mt={8}>
          {choices.map(([label, spec]) => (
            <Button key={label} component={Link} to={`/edit/clusters/${idOf(metadata)}`} state={spec} variant="default">
              {label}
            </Button>
          ))}
        </Group>
      )}
    </Note>
  );
}
