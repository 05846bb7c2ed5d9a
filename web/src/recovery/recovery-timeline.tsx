import { Stack } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { idOf } from '../api/client';
import { serverNow } from '../api/clock';
import type { Activity, ObjectName, RecoveryWindow } from '../api/types';
import { useUrlState } from '../ui/filters';
import { count } from '../ui/format';
import { Panel } from '../ui/layout';
import { LinkButton } from '../ui/links';
import { RangeChoice, useRange } from '../ui/range-choice';
import { Loaded, Note } from '../ui/states';
import { ActivityPlot } from './activity-plot';
import { describeStep, momentBefore } from './moments';
import { readActivity } from './point';

/** A step stands out if it has this many deletes, and this many times the mean of the other steps. */
const BURST = { deletes: 20, factor: 10 };

function burstIn({ items }: Activity): Activity['items'][number] | undefined {
  const [largest, ...others] = items.toSorted((a, b) => b.deletes - a.deletes);
  const usual = others.reduce((sum, { deletes }) => sum + deletes, 0) / Math.max(others.length, 1);
  return largest && largest.deletes >= Math.max(BURST.deletes, BURST.factor * usual) ? largest : undefined;
}

interface Props {
  cluster: ObjectName;
  windows: RecoveryWindow[];
  time?: string;
}

export function RecoveryTimeline({ cluster, windows, time }: Props): ReactNode {
  const [, change] = useUrlState();
  const chosen = time === undefined ? undefined : Date.parse(time);
  const { range } = useRange(chosen && serverNow() - chosen);
  const query = useQuery({
    queryKey: ['activity', idOf(cluster), range],
    queryFn: () => readActivity(cluster, { since: range }),
    placeholderData: keepPreviousData,
    refetchInterval: 5000,
  });
  // The range is fixed too, so that the plot does not change its scale under the pointer.
  const choose = (moment: number): void => change({ time: new Date(moment).toISOString(), revision: undefined, range });
  return (
    <Panel title="Writes and recovery windows" aside={<RangeChoice range={range} />}>
      <Loaded query={query}>
        {(activity) => {
          const burst = burstIn(activity);
          return (
            <Stack className="panel-body" gap="sm">
              <ActivityPlot activity={activity} windows={windows} chosen={chosen} onChoose={choose} />
              {burst && (
                <Note tone="warn">
                  {count(burst.deletes, 'key')} were deleted in {describeStep(activity, burst.time)}.{' '}
                  <LinkButton onClick={() => choose(momentBefore(activity, windows, Date.parse(burst.time)))}>
                    Choose the moment before
                  </LinkButton>
                </Note>
              )}
            </Stack>
          );
        }}
      </Loaded>
    </Panel>
  );
}
