import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ObjectName } from '../api/types';
import { ChangeList } from '../changes/change-list';
import { useUrlState } from '../ui/filters';
import { Panel } from '../ui/layout';
import { keyFieldOf } from './bytes';

/** The hub reads the whole log to find one key's changes, so they are listed only when asked for. */
export function KeyHistory({ cluster, keyBase64 }: { cluster: ObjectName; keyBase64: string }): ReactNode {
  const [params, change] = useUrlState();
  if (!params.has('history')) {
    return (
      <Button variant="default" onClick={() => change({ history: 'shown' })}>
        Show this key’s history
      </Button>
    );
  }
  return (
    <Panel title="The key’s history">
      <ChangeList cluster={cluster} span={keyFieldOf(keyBase64)} />
    </Panel>
  );
}
