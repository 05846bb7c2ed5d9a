import { Group } from '@mantine/core';
import { useQuery, type UseInfiniteQueryResult, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { api, listAll } from '../api/client';
import { usePages } from '../api/queries';
import type { Backup, Restore, Schedule } from '../api/types';
import { SearchFilter, useUrlState } from '../ui/filters';
import { PageHeading, Tabs } from '../ui/layout';
import { Loaded, More, Note } from '../ui/states';
import { Coverage } from './coverage';
import { Policies } from './policies';
import { BackupTable, newestFirst, RestoreTable, ScheduleTable } from './tables';

const PAGE_SIZE = 500;

function useSchedules(): UseQueryResult<Schedule[]> {
  return useQuery({
    queryKey: ['schedules'],
    queryFn: () => listAll((query) => api.GET('/api/v1/backupschedules', { params: { query } })),
    refetchInterval: 30_000,
  });
}

function ByCluster(): ReactNode {
  return <Loaded query={useSchedules()}>{(schedules) => <Coverage schedules={schedules} />}</Loaded>;
}

function Schedules(): ReactNode {
  return (
    <div className="panel">
      <Loaded query={useSchedules()}>{(schedules) => <ScheduleTable schedules={schedules} />}</Loaded>
    </div>
  );
}

/** Sorts by time only once every page is loaded: the hub pages by name, so a part may lack the newest items. */
function Paged<Item extends Backup | Restore>({
  query,
  children,
}: {
  query: UseInfiniteQueryResult<Item[]>;
  children: (items: Item[]) => ReactNode;
}): ReactNode {
  return (
    <>
      {query.hasNextPage && (
        <Note>These are the first by namespace and name. Once all are shown, the newest come first.</Note>
      )}
      <Loaded query={query}>{(items) => children(query.hasNextPage ? items : newestFirst(items))}</Loaded>
      <More query={query} />
    </>
  );
}

/** Also lists the backups of clusters that are gone. */
function AllBackups(): ReactNode {
  const cluster = useUrlState()[0].get('cluster')?.trim() || undefined;
  const backups = usePages(['backups', cluster], PAGE_SIZE, (paging) =>
    api.GET('/api/v1/backups', { params: { query: { ...paging, cluster } } }),
  );
  return (
    <>
      <Group role="search">
        <SearchFilter name="cluster" label="A cluster’s whole name, even of one that was deleted" delayMs={400} />
      </Group>
      <div className="panel">
        <Paged query={backups}>{(items) => <BackupTable backups={items} />}</Paged>
      </div>
    </>
  );
}

function Restores(): ReactNode {
  const restores = usePages(['restores'], PAGE_SIZE, (query) => api.GET('/api/v1/restores', { params: { query } }));
  return (
    <div className="panel">
      <Paged query={restores}>{(items) => <RestoreTable restores={items} />}</Paged>
    </div>
  );
}

const TABS = [
  { path: '', title: 'By cluster', Content: ByCluster },
  { path: '/all', title: 'All backups', Content: AllBackups },
  { path: '/schedules', title: 'Schedules', Content: Schedules },
  { path: '/policies', title: 'Policies', Content: Policies },
  { path: '/restores', title: 'Restores', Content: Restores },
];

export function BackupsPage(): ReactNode {
  const { tab } = useParams();
  const Content = TABS.find(({ path }) => path === `/${tab}`)?.Content ?? ByCluster;
  return (
    <>
      <PageHeading
        title="Backups"
        about="A good backup has had its checksum verified, and is neither empty nor sharply smaller."
      />
      <Tabs label="Views of the backups" tabs={TABS.map(({ path, title }) => [`/backups${path}`, title])} />
      <Content />
    </>
  );
}
