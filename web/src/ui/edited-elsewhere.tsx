import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Metadata } from '../api/types';
import { Copyable } from './code';
import { Note } from './states';

const SET_LABEL = 'etcdhub.dev/set';
const POLICY_LABEL = 'etcdhub.dev/backup-policy';

/** Returns `null` for an object that can be edited here. */
export function EditedElsewhere({ metadata }: { metadata: Metadata }): ReactNode {
  const { managedBy, managedIn, namespace, name, labels } = metadata;
  if (!managedBy) return null;
  if (managedBy === 'EtcdClusterSet') {
    return (
      <Note>
        <p style={{ margin: 0 }}>
          Read-only here: this cluster comes from a set. Edit{' '}
          <Link to={`/sets/${namespace}/${labels[SET_LABEL]}`}>{labels[SET_LABEL]}</Link> to change it.
        </p>
      </Note>
    );
  }
  if (managedBy === 'EtcdBackupPolicy') {
    // The policy may be in another namespace, so the link is to the list.
    return (
      <Note>
        <p style={{ margin: 0 }}>
          Read-only here: this schedule comes from the policy <Link to="/backups/policies">{labels[POLICY_LABEL]}</Link>
          . Change that, or the cluster’s labels.
        </p>
      </Note>
    );
  }
  return (
    <Note>
      <Stack gap={6}>
        Read-only here: this comes from a custom resource. Edit it in the hub cluster, or wherever that is deployed
        from.
        <Copyable text={`kubectl edit ${managedIn} ${name} -n ${namespace}`} />
      </Stack>
    </Note>
  );
}
