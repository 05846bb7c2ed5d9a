import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { api, idOf, named } from '../api/client';
import type { Cluster } from '../api/types';
import { FormDialog } from '../forms/form-dialog';
import type { Draft } from '../forms/paths';
import type { Closable } from '../ui/dialog';
import { Note } from '../ui/states';
import { runningSpecOf } from './running-spec';

export const DELETION_POLICIES = [
  { value: 'RetainData', label: 'Stop it, and keep its volumes' },
  { value: 'Delete', label: 'Stop it, and destroy its data' },
  { value: 'Orphan', label: 'Forget it, and leave it running' },
];

const ROUTE = '/api/v1/namespaces/{namespace}/clusters/{name}';

export function DeleteDialog({ cluster, onClose }: Closable & { cluster: Cluster }): ReactNode {
  const { metadata, status } = cluster;
  const spec = runningSpecOf(cluster);
  const navigate = useNavigate();
  const isImported = spec.connection !== undefined;
  const remove = async ({ deletionPolicy }: Draft): Promise<void> => {
    const params = named(metadata);
    // A refusal must not leave the policy changed. The patch makes sure that what happens is what was shown.
    // A paused cluster is refused until it has the policy Orphan.
    if (!spec.paused) await api.DELETE(ROUTE, { params: { ...params, query: { dryRun: 'true' } } });
    if ((!isImported || spec.paused) && (deletionPolicy !== spec.deletionPolicy || !metadata.deletionTimestamp))
      await api.PATCH(ROUTE, { params, body: { spec: { deletionPolicy } } });
    await api.DELETE(ROUTE, { params });
  };
  const backups = status.lastBackup
    ? `Its backups stay. The last good one is ${status.lastBackup.name}.`
    : 'It has no good backup.';
  return (
    <FormDialog
      title={`Delete ${idOf(metadata)}`}
      initial={{ deletionPolicy: isImported ? 'Orphan' : spec.deletionPolicy }}
      form={({ deletionPolicy }) => ({
        fields: isImported
          ? []
          : [{ path: 'deletionPolicy', label: 'What happens to it', options: DELETION_POLICIES, whole: true }],
        body:
          deletionPolicy === 'Orphan' ? (
            <Note>etcd keeps running. The hub stops watching it, and drops its events and history.</Note>
          ) : spec.paused ? (
            <Note tone="warn">It is paused, so the hub does not stop it. End the pause first, under Edit.</Note>
          ) : (
            <Note tone="warn">
              Its applications lose their etcd
              {deletionPolicy === 'Delete' && ', and its volumes are destroyed for good'}. {backups}
              {spec.finalBackup && ' A final backup is taken first.'}
            </Note>
          ),
        action: 'Delete',
        disabled: spec.paused && deletionPolicy !== 'Orphan',
        destroys: deletionPolicy === 'Orphan' || spec.paused ? undefined : metadata.name,
      })}
      submit={remove}
      onDone={() => navigate('/')}
      onClose={onClose}
    />
  );
}
