import { Button, Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api, bodyOf, idOf, named } from '../api/client';
import { ONCE } from '../api/queries';
import type { Cluster, Deletion } from '../api/types';
import { bytesOf, prefixFieldOf } from '../keys/bytes';
import { StartButton } from '../operations/start-button';
import { count, formatTime } from '../ui/format';
import { Panel } from '../ui/layout';
import { tabPath } from '../ui/links';
import { ReadAt } from '../ui/read-at';
import { Caveats, Empty, Loaded } from '../ui/states';
import type { Span } from './span';

function Run({ cluster, deletion }: { cluster: Cluster; deletion: Deletion }): ReactNode {
  const { prefix, prefixBase64, time, timeBefore, fromRevision, toRevision } = deletion;
  // The last point that still has every key.
  const point = timeBefore ? { time: timeBefore } : { revision: fromRevision - 1 };
  const before = tabPath(cluster.metadata, 'keys', { prefix: prefixBase64, ...point });
  return (
    <Group component="li" justify="space-between" gap={8}>
      <div>
        <b>{count(deletion.count, 'key')}</b> {prefix ? 'under ' : 'with no prefix in common'}
        <span className="mono wrap">{prefix}</span>
        <div className="muted">
          {fromRevision === toRevision ? `Revision ${fromRevision}` : `Revisions ${fromRevision} to ${toRevision}`}
          {time && `, at ${formatTime(time)}`}
        </div>
      </div>
      <Group gap={8}>
        <Button component={Link} to={before} variant="default">
          Look at the keys before
        </Button>
        <StartButton
          cluster={cluster}
          type="RestoreKeys"
          initial={{ ...prefixFieldOf(bytesOf(prefixBase64)), ...point }}
        />
      </Group>
    </Group>
  );
}

export function Deletions({ cluster, span }: { cluster: Cluster; span: Span }): ReactNode {
  const params = { ...named(cluster.metadata), query: span };
  const deletions = useQuery({
    queryKey: ['deletions', idOf(cluster.metadata), span],
    queryFn: ({ signal }) =>
      bodyOf(api.GET('/api/v1/namespaces/{namespace}/clusters/{name}/deletions', { params, signal })),
    ...ONCE,
  });
  return (
    <Panel title="Largest deletions" aside={<ReadAt query={deletions} />}>
      <Loaded query={deletions}>
        {({ items, notes }) => (
          <>
            <Caveats notes={notes} />
            {items.length === 0 && <Empty title="No deletions" />}
            <ol className="rows">
              {items.map((deletion, index) => (
                <Run key={index} cluster={cluster} deletion={deletion} />
              ))}
            </ol>
          </>
        )}
      </Loaded>
    </Panel>
  );
}
