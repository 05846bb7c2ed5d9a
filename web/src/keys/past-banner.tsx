import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Cluster } from '../api/types';
import { StartButton } from '../operations/start-button';
import { describePoint, fieldsOfPoint, type Point } from '../recovery/point';
import { useUrlState } from '../ui/filters';
import { Note } from '../ui/states';
import { bytesOf, prefixFieldOf } from './bytes';

export function PastBanner({ cluster, point }: { cluster: Cluster; point: Point }): ReactNode {
  const [params, change] = useUrlState();
  const prefix = prefixFieldOf(bytesOf(params.get('prefix') ?? ''));
  return (
    <Note tone="warn">
      <Group justify="space-between" gap={14}>
        <span role="status">
          <b>This is the past.</b> These are the keys as of {describePoint(point)}.
        </span>
        <Group gap={8} my={-6}>
          <StartButton cluster={cluster} type="RestoreKeys" initial={{ ...prefix, ...fieldsOfPoint(point) }} />
          <Button variant="default" onClick={() => change({ time: undefined, revision: undefined }, { push: true })}>
            Back to the present
          </Button>
        </Group>
      </Group>
    </Note>
  );
}
