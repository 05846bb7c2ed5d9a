import { SegmentedControl } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, idOf, listAll, named } from '../api/client';
import type { ObjectName } from '../api/types';
import { useUrlState } from '../ui/filters';
import { formatBytes, formatNumber } from '../ui/format';
import { Panel } from '../ui/layout';
import { Empty, Loaded } from '../ui/states';
import { Chart, type ChartKind } from './chart';

const RANGE_HOURS: Record<string, number> = { '1h': 1, '6h': 6, '24h': 24, '7d': 168, '30d': 720 };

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
  const [params, change] = useUrlState();
  const range = Object.keys(RANGE_HOURS).find((one) => one === params.get('range')) ?? '1h';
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
  const ranges = (
    <SegmentedControl
      size="xs"
      aria-label="Range"
      value={range}
      data={Object.keys(RANGE_HOURS)}
      onChange={(next) => change({ range: next })}
    />
  );
  return (
    <Panel title="History" aside={ranges}>
      <Loaded query={history}>
        {(points) =>
          points.length === 0 ? (
            <Empty title="Nothing was recorded in this range">A point is added each minute while the hub polls.</Empty>
          ) : (
            <div className="panel-body charts">
              {CHARTS.map((kind) => (
                <Chart key={kind.title} kind={kind} points={points} rangeSeconds={3600 * (RANGE_HOURS[range] ?? 1)} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Panel>
  );
}
