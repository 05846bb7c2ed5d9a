import { Button, Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, bodyOf, idOf, named } from '../api/client';
import { useChange, useContexts } from '../api/queries';
import type { Backup, ObjectName } from '../api/types';
import { contextField } from '../forms/context-field';
import { FormDialog } from '../forms/form-dialog';
import type { Draft } from '../forms/paths';
import { useSession } from '../session/session';
import { Age } from '../ui/age';
import { Dialog, type Closable } from '../ui/dialog';
import { EditedElsewhere } from '../ui/edited-elsewhere';
import { formatBytes, formatNumber } from '../ui/format';
import { Facts } from '../ui/layout';
import { Failure, Loaded, Note } from '../ui/states';
import { Status } from '../ui/status';
import { ProgressBar } from '../ui/work-progress';
import { RestoreDialog } from './restore-dialog';

const ROUTE = '/api/v1/namespaces/{namespace}/backups/{name}';

type Props = Closable & { backup: Backup };

export function BackupStatus({ backup: { status } }: { backup: Backup }): ReactNode {
  return status.flag ? <Status word={status.flag.reason} tone="warn" /> : <Status word={status.phase} />;
}

function DrillDialog({ backup: { metadata }, onClose }: Props): ReactNode {
  const field = contextField('context', useContexts(), metadata.namespace);
  return (
    <FormDialog
      title={`Drill ${idOf(metadata)}`}
      form={{
        fields: [field],
        body: (
          <Text c="dimmed">
            The hub restores the backup into a scratch cluster, checks it, and removes that cluster.
          </Text>
        ),
        action: 'Start the drill',
      }}
      submit={(body) => api.POST(`${ROUTE}/verify`, { params: named(metadata), body })}
      onClose={onClose}
    />
  );
}

function DeleteDialog({
  backup: { metadata, spec, status },
  onClose,
  onDone,
}: Props & { onDone: () => void }): ReactNode {
  const remove = async ({ purge }: Draft): Promise<void> => {
    const params = named(metadata);
    await api.DELETE(ROUTE, { params: { ...params, query: { dryRun: 'true' } } });
    await api.PATCH(ROUTE, { params, body: { spec: { deletionPolicy: purge ? 'Delete' : 'Retain' } } });
    await api.DELETE(ROUTE, { params });
  };
  return (
    <FormDialog
      title={`Delete the backup ${idOf(metadata)}`}
      initial={{ purge: spec.deletionPolicy === 'Delete' }}
      form={({ purge }) => ({
        fields: [{ path: 'purge', label: 'Destroy the stored object too', kind: 'checkbox', help: status.objectURL }],
        action: 'Delete',
        destroys: purge ? metadata.name : undefined,
      })}
      submit={remove}
      onDone={onDone}
      onClose={onClose}
    />
  );
}

function Details({
  backup,
  ask,
}: {
  backup: Backup;
  ask: (dialog: 'restore' | 'drill' | 'delete') => void;
}): ReactNode {
  const { metadata, status } = backup;
  const { flag, drill } = status;
  const accept = useChange(() => api.POST(`${ROUTE}/accept`, { params: named(metadata) }));
  const isStored = status.phase === 'Completed';
  const facts: [string, ReactNode][] = [
    ['Cluster', status.cluster],
    ['Taken', status.snapshotTime && <Age time={status.snapshotTime} />],
    ['Object', status.objectURL],
    ['Size', status.sizeBytes && formatBytes(status.sizeBytes)],
    ['Keys', status.keyCount !== undefined && `${formatNumber(status.keyCount)} at revision ${status.revision}`],
    ['etcd', status.etcdVersion],
    ['Lineage', status.lineage && <span className="mono">{status.lineage}</span>],
    ['SHA-256', status.sha256 && <span className="mono">{status.sha256}</span>],
    [
      'Drill',
      drill ? (
        <>
          <Status word={drill.phase} /> {drill.message}
        </>
      ) : (
        isStored && 'None yet'
      ),
    ],
  ];
  return (
    <>
      <div role="status">
        <BackupStatus backup={backup} />
        <Text className="wrap">{status.message}</Text>
      </div>
      <ProgressBar progress={status.progress} />
      {flag && <Note tone="warn">{flag.message}, so it does not count as a good backup.</Note>}
      <Facts facts={facts} />
      <EditedElsewhere metadata={metadata} />
      <Failure error={accept.error} />
      {useSession().may('operator', metadata.namespace) && (
        <Group gap={8} justify="flex-end">
          {!metadata.managedBy && (
            <Button variant="default" mr="auto" onClick={() => ask('delete')}>
              Delete…
            </Button>
          )}
          {flag && flag.reason !== 'Damaged' && flag.reason !== 'Unverified' && (
            <Button variant="default" loading={accept.isPending} onClick={() => accept.mutate()}>
              Accept as good
            </Button>
          )}
          <Button variant="default" disabled={!isStored || drill?.phase === 'Running'} onClick={() => ask('drill')}>
            Drill…
          </Button>
          <Button disabled={!isStored} onClick={() => ask('restore')}>
            Restore…
          </Button>
        </Group>
      )}
    </>
  );
}

export function BackupDetails({ name, onClose }: Closable & { name: ObjectName }): ReactNode {
  const [dialog, setDialog] = useState<'restore' | 'drill' | 'delete'>();
  const query = useQuery({
    queryKey: ['backup', idOf(name)],
    queryFn: () => bodyOf(api.GET(ROUTE, { params: named(name) })),
    refetchInterval: 1000,
  });
  const props = query.data && { backup: query.data, onClose: () => setDialog(undefined) };
  if (props && dialog === 'restore')
    return (
      <RestoreDialog
        from={name}
        source={{ backup: name.name }}
        etcdVersion={props.backup.status.etcdVersion}
        onClose={props.onClose}
        onFinished={onClose}
      />
    );
  if (props && dialog === 'drill') return <DrillDialog {...props} />;
  if (props && dialog === 'delete') return <DeleteDialog {...props} onDone={onClose} />;
  return (
    <Dialog title={`Backup ${idOf(name)}`} onClose={onClose}>
      <Loaded query={query}>{(backup) => <Details backup={backup} ask={setDialog} />}</Loaded>
    </Dialog>
  );
}
