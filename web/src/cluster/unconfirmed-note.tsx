import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { api, idOf, named } from '../api/client';
import type { Cluster } from '../api/types';
import { FormDialog } from '../forms/form-dialog';
import { useSession } from '../session/session';
import { Note } from '../ui/states';
import { syncedReasonOf } from './synced-reason';

/** The note for a deletion that waits because its policy Delete comes from a dump of the database. */
export function UnconfirmedNote({ cluster }: { cluster: Cluster }): ReactNode {
  const { metadata } = cluster;
  const [isAsking, setAsking] = useState(false);
  const navigate = useNavigate();
  const mayConfirm = useSession().may('operator', metadata.namespace);
  if (syncedReasonOf(cluster) !== 'PolicyUnconfirmed' || !mayConfirm) return null;
  return (
    <Note tone="warn">
      <div>Its deletion waits until someone confirms that its data is to be destroyed.</div>
      <Button variant="default" mt={8} onClick={() => setAsking(true)}>
        Confirm the deletion…
      </Button>
      {isAsking && (
        <FormDialog
          title={`Delete ${idOf(metadata)}`}
          form={{
            body: <Note tone="warn">Its deletion goes ahead, and its volumes are destroyed for good.</Note>,
            action: 'Delete',
            destroys: metadata.name,
          }}
          submit={() => api.POST('/api/v1/namespaces/{namespace}/clusters/{name}/confirm', { params: named(metadata) })}
          onDone={() => navigate('/')}
          onClose={() => setAsking(false)}
        />
      )}
    </Note>
  );
}
