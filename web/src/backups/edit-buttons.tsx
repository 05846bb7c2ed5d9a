import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { idOf } from '../api/client';
import type { Metadata } from '../api/types';

interface Props {
  plural: 'backupschedules' | 'backuppolicies' | 'users';
  metadata: Metadata;
  onDelete: () => void;
}

/** The buttons of a row. An object that is declared elsewhere can only be read. */
export function EditButtons({ plural, metadata, onDelete }: Props): ReactNode {
  return (
    <Group gap={4} wrap="nowrap" justify="flex-end">
      <Button component={Link} to={`/edit/${plural}/${idOf(metadata)}`} variant="default" h={26}>
        {metadata.managedBy ? 'Read-only' : 'Edit'}
      </Button>
      {!metadata.managedBy && (
        <Button variant="default" h={26} onClick={onDelete}>
          Delete
        </Button>
      )}
    </Group>
  );
}
