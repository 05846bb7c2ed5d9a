import { Button, Group } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { Cluster } from '../api/types';
import { RestoreDialog } from '../backups/restore-dialog';
import { StartButton } from '../operations/start-button';
import { useSession } from '../session/session';
import { formatTime } from '../ui/format';
import { tabPath } from '../ui/links';
import { fieldsOfPoint, type Point } from './point';

/** What the user may do with a point. */
export function PointActions({ cluster, point }: { cluster: Cluster; point: Point }): ReactNode {
  const { metadata } = cluster;
  const session = useSession();
  const [isRestoring, setRestoring] = useState(false);
  const mayRead = session.may('keys', metadata.namespace);
  const mayOperate = session.may('operator', metadata.namespace);
  if (!mayRead && !mayOperate) return 'Your token may neither read this cluster’s keys nor restore it.';
  return (
    <Group gap={8}>
      {mayRead && (
        <Button component={Link} to={tabPath(metadata, 'keys', point)}>
          Look at the keys
        </Button>
      )}
      {mayRead && point.time && (
        <Button component={Link} to={tabPath(metadata, 'changes', { since: formatTime(point.time) })} variant="default">
          See what changed since
        </Button>
      )}
      <StartButton cluster={cluster} type="RestoreKeys" initial={fieldsOfPoint(point)} />
      <StartButton cluster={cluster} type="Rewind" initial={fieldsOfPoint(point)} />
      {mayOperate && (
        <Button variant="default" onClick={() => setRestoring(true)}>
          Restore as a new cluster…
        </Button>
      )}
      {isRestoring && (
        <RestoreDialog
          from={metadata}
          source={{ cluster: metadata.name, ...point }}
          onClose={() => setRestoring(false)}
        />
      )}
    </Group>
  );
}
