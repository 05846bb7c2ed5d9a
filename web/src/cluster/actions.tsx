import { Button, Menu } from '@mantine/core';
import { ChevronDown, Lock } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { idOf } from '../api/client';
import { useProviders } from '../api/queries';
import type { Cluster } from '../api/types';
import { BackupDialog } from '../backups/backup-dialog';
import { isOffered, OPERATIONS, type OperationType } from '../operations/operation-kinds';
import { useOffered } from '../operations/use-offered';
import { StartDialog } from '../operations/start-dialog';
import { useSession } from '../session/session';
import { clusterPath } from '../ui/links';
import { DeleteDialog } from './delete-dialog';
import { runningSpecOf } from './running-spec';

export function Actions({ cluster }: { cluster: Cluster }): ReactNode {
  const { metadata, status } = cluster;
  const [dialog, setDialog] = useState<OperationType | 'backup' | 'delete'>();
  const providers = useProviders();
  const offered = useOffered(cluster);
  if (!useSession().may('operator', metadata.namespace)) return null;
  const props = { cluster, onClose: () => setDialog(undefined) };

  const isInMenu = (type: OperationType): boolean =>
    type === 'Release' ? status.otherPlacement?.role === 'Source' || status.oldSides !== undefined : type !== 'Move';
  const mayDelete = !metadata.managedBy;
  return (
    <>
      <Button variant="default" onClick={() => setDialog('backup')}>
        Back up
      </Button>
      {!runningSpecOf(cluster).spread && (
        <Button variant="default" onClick={() => setDialog('Move')}>
          Move
        </Button>
      )}
      {metadata.managedBy ? (
        <Button component={Link} to={`${clusterPath(metadata)}/spec`} variant="default" leftSection={<Lock />}>
          Read-only
        </Button>
      ) : (
        <Button component={Link} to={`/edit/clusters/${idOf(metadata)}`} variant="default">
          Edit
        </Button>
      )}
      <Menu position="bottom-end">
        <Menu.Target>
          <Button variant="default" rightSection={<ChevronDown />}>
            Actions
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {!providers.data && (
            <Menu.Label>{providers.error?.message ?? 'Asking the hub for its operations…'}</Menu.Label>
          )}
          {offered.filter(isInMenu).map((type) => (
            <Menu.Item key={type} onClick={() => setDialog(type)}>
              {OPERATIONS[type].title}…
            </Menu.Item>
          ))}
          {mayDelete && <Menu.Divider />}
          {mayDelete && (
            <Menu.Item c="var(--bad)" onClick={() => setDialog('delete')}>
              Delete…
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      {dialog === 'backup' && <BackupDialog cluster={metadata} onClose={props.onClose} />}
      {dialog === 'delete' && <DeleteDialog {...props} />}
      {dialog && isOffered(dialog) && <StartDialog type={dialog} {...props} />}
    </>
  );
}
