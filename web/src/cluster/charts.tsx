import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, idOf, listAll, named } from '../api/client';
import type { ObjectName } from '../api/types';
import { formatBytes, formatNumber } from '../ui/format';
import { Panel } from '../ui/layout';
import { RangeChoice, useRange } from '../ui/range-choice';
import { Empty, Loaded } from '../ui/states';
import { Chart, type ChartKind } from './chart';

const CHARTS: ChartKind[] = [
  {
    title: 'Size against quota',
    format: formatBytes,
    isBinary: true,
    lines: [
      { field: 'dbSizeBytes', label: 'Size', colour: '--accent' },
      { field: 'dbSizeInUseBytes', label: 'In use', colour: '--second' },
      { field: 'quotaBytes', label: 'Quota', colour: '--muted', dashed: true },
    ],
  },
  {
    title: 'Latency',
    format: (ms) => `${formatNumber(ms)} ms`,
    lines: [
      { field: 'latencyMs', label: 'From the hub', colour: '--accent' },
      { field: 'fsyncP99Ms', label: 'Disk p99', colour: '--second' },
      { field: 'peerP99Ms', label: 'Peers p99', colour: '--third' },
    ],
  },
  {
    title: 'Write rate',
    format: (rate) => `${formatNumber(rate)}/s`,
    lines: [{ field: 'revisionsPerSecond', label: 'Revisions', colour: '--accent' }],
  },
];

export function Charts({ cluster }: { cluster: ObjectName }): ReactNode {
  const { range, seconds } = useRange();
  const history = useQuery({
    queryKey: ['history', idOf(cluster), range],
    queryFn: () =>
      listAll((paging) =>
        api.GET('/api/v1/namespaces/{namespace}/clusters/{name}/history', {
          params: { ...named(cluster), query: { ...paging, range } },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  return (
    <Panel title="History" aside={<RangeChoice range={range} />}>
      <Loaded query={history}>
        {(points) =>
          points.length === 0 ? (
            <Empty title="Nothing was recorded in this range">A point is added each minute while the hub polls.</Empty>
          ) : (
            <div className="panel-body charts">
              {CHARTS.map((kind) => (
                <Chart key={kind.title} kind={kind} points={points} rangeSeconds={seconds} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Panel>
  );
}
