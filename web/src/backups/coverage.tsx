import { useMemo, type ReactNode } from 'react';
import { serverNow } from '../api/clock';
import type { Schedule } from '../api/types';
import { contextsOf } from '../cluster/contexts-of';
import { FleetFilters, NoMatch } from '../fleet/fleet-filters';
import { matching, type FleetRow } from '../fleet/rows';
import { FleetLoaded, useFleet } from '../fleet/use-fleet';
import { Age } from '../ui/age';
import { DataTable, type Column } from '../ui/data-table';
import { CountFilter, useUrlState, type Tile } from '../ui/filters';
import { clusterPath, NameLink } from '../ui/links';
import { Empty } from '../ui/states';
import { Status } from '../ui/status';
import { groupByCluster, summarize, type Cover } from './cover';
import { ScheduleStatus } from './tables';

/** A nightly backup gets an hour's grace. */
const RECENT_MS = 25 * 3_600_000;

const takenAt = ({ cluster }: FleetRow): string => cluster.status.lastBackup?.time ?? '';

/** Every cluster by the age of its last good backup, those with none first. */
export function Coverage({ schedules }: { schedules: Schedule[] }): ReactNode {
  const fleet = useFleet();
  const [params] = useUrlState();
  const byCluster = useMemo(() => groupByCluster(schedules), [schedules]);
  const recently = new Date(serverNow() - RECENT_MS).toISOString();
  const groups: (Omit<Tile, 'count'> & { has: (row: FleetRow) => boolean })[] = [
    { value: 'none', label: 'No backup', tone: 'bad', has: (row) => !takenAt(row) },
    {
      value: 'old',
      label: 'Over a day old',
      tone: 'warn',
      has: (row) => takenAt(row) !== '' && takenAt(row) < recently,
    },
    {
      value: 'unscheduled',
      label: 'Unscheduled',
      tone: 'warn',
      has: ({ id }) => (byCluster.get(id) ?? []).every(({ spec }) => spec.paused),
    },
    { value: 'recent', label: 'Recent', tone: 'good', has: (row) => takenAt(row) >= recently },
  ];
  const found = matching(fleet.rows, Object.fromEntries(params));
  const chosen = groups.find(({ value }) => value === params.get('backup'));
  const rows = found
    .filter(chosen?.has ?? Boolean)
    .sort((a, b) => Number(takenAt(a) > takenAt(b)) - Number(takenAt(a) < takenAt(b)));
  const coverOf = ({ id, cluster }: FleetRow): Cover => summarize(byCluster.get(id) ?? [], cluster.status.lastDrill);
  const columns: Column<FleetRow>[] = [
    {
      title: 'Cluster',
      cell: ({ cluster }) => <NameLink object={cluster.metadata} to={`${clusterPath(cluster.metadata)}/backups`} />,
    },
    {
      title: 'Last good backup',
      width: 140,
      cell: (row) => <Age time={takenAt(row)} otherwise={<Status word="None" tone="bad" />} />,
    },
    {
      title: 'Schedule',
      width: '20%',
      from: 'tablet',
      tucked: true,
      cell: (row) => {
        const { worst } = coverOf(row);
        return worst ? <ScheduleStatus schedule={worst} /> : <span className="muted">No schedule</span>;
      },
    },
    {
      title: 'Next run',
      width: 100,
      from: 'tablet',
      cell: (row) => <Age time={coverOf(row).nextRunTime} ahead />,
    },
    {
      title: 'Last drill',
      width: 120,
      from: 'tablet',
      cell: (row) => {
        const { lastDrill } = coverOf(row);
        return lastDrill ? <Status word={lastDrill} /> : '–';
      },
    },
    {
      title: 'Context',
      width: '14%',
      from: 'desktop',
      cell: ({ cluster }) => contextsOf(cluster.status).join(', ') || '–',
    },
  ];
  return (
    <FleetLoaded fleet={fleet}>
      <CountFilter
        name="backup"
        label="Clusters by their backups"
        tiles={groups.map((group) => ({ ...group, count: found.filter(group.has).length }))}
      />
      <FleetFilters rows={fleet.rows} />
      <div className="panel">
        <DataTable
          label="Clusters"
          columns={columns}
          rows={rows}
          keyOf={({ id }) => id}
          empty={fleet.rows.length > 0 ? <NoMatch /> : <Empty title="No clusters yet" />}
        />
      </div>
    </FleetLoaded>
  );
}
