import { Button, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useClock } from '../api/clock';
import type { Cluster } from '../api/types';
import { Age } from '../ui/age';
import { Panel } from '../ui/layout';
import { clusterPath } from '../ui/links';
import { Empty, Note } from '../ui/states';
import { isRestorable } from './moments';
import { describePoint, useUrlPoint } from './point';
import { PointActions } from './point-actions';
import { PointInput } from './point-input';
import { RecoveryTimeline } from './recovery-timeline';
import { WindowList } from './window-list';

/** The dashboard's clock ticks once a second, and may be two behind the hub's. */
const CLOCK_LAG_MS = 3000;

function NoWindow({ cluster }: { cluster: Cluster }): ReactNode {
  const action = (
    <Button component={Link} to={`${clusterPath(cluster.metadata)}/backups`} variant="default">
      See its schedules
    </Button>
  );
  return (
    <div className="panel">
      <Empty title="This cluster has no recovery window" action={action}>
        To be able to go back to any second, add a schedule with continuous backup, or add{' '}
        <code className="mono">{'continuous: {window: 7d}'}</code> to the spec of one. The window opens with its first
        backup. Until then, you can use the revisions that etcd still has.
      </Empty>
    </div>
  );
}

/** The tab on which a moment is chosen to go back to. */
export function Recovery({ cluster }: { cluster: Cluster }): ReactNode {
  const windows = cluster.status.recoveryWindows ?? [];
  const asked = useUrlPoint(cluster.metadata);
  const { point } = asked;
  const time = point?.time;
  const isOutside = useClock((now) => !!time && !isRestorable(windows, Date.parse(time), now + CLOCK_LAG_MS));
  return (
    <>
      {windows.length > 0 ? (
        <RecoveryTimeline cluster={cluster.metadata} windows={windows} time={time} />
      ) : (
        <NoWindow cluster={cluster} />
      )}
      <Panel title="Go back">
        <Stack className="panel-body" gap="sm">
          <PointInput label="Time or revision" asked={asked} />
          {point && (
            <>
              <Text>
                You have chosen <b>{describePoint(point)}</b>
                {time && (
                  <>
                    , <Age time={time} ahead />
                  </>
                )}
                .
              </Text>
              {isOutside && <Note tone="warn">No recovery window has this moment, so it cannot be restored.</Note>}
              <PointActions cluster={cluster} point={point} />
            </>
          )}
        </Stack>
      </Panel>
      {windows.length > 0 && <WindowList windows={windows} />}
    </>
  );
}
