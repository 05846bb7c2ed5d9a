import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, idOf, listAll } from '../api/client';
import type { Cluster } from '../api/types';
import { useSession } from '../session/session';
import { Panel } from '../ui/layout';
import { Loaded } from '../ui/states';
import { ScheduleDialog } from './backup-dialog';
import { DataChanged } from './data-changed';
import { BackupTable, newestFirst, ScheduleTable } from './tables';

export function ClusterBackups({ cluster }: { cluster: Cluster }): ReactNode {
  const { metadata } = cluster;
  const { namespace, name } = metadata;
  const path = { namespace };
  const [isScheduling, setScheduling] = useState(false);
  const backups = useQuery({
    queryKey: ['backups of', idOf(metadata)],
    queryFn: () =>
      listAll((paging) =>
        api.GET('/api/v1/namespaces/{namespace}/backups', { params: { path, query: { ...paging, cluster: name } } }),
      ),
    refetchInterval: ({ state }) => (state.data?.some(({ status }) => status.phase === 'BackingUp') ? 1000 : 10_000),
  });
  const schedules = useQuery({
    queryKey: ['schedules in', namespace],
    queryFn: () =>
      listAll((query) => api.GET('/api/v1/namespaces/{namespace}/backupschedules', { params: { path, query } })),
    select: (all) => all.filter(({ spec }) => spec.backupTemplate.source.cluster === name),
  });
  const add = useSession().may('operator', namespace) && (
    <Button variant="default" onClick={() => setScheduling(true)}>
      Add a schedule
    </Button>
  );
  return (
    <>
      <DataChanged cluster={cluster} />
      <Panel title="Backups">
        <Loaded query={backups}>{(items) => <BackupTable backups={newestFirst(items)} />}</Loaded>
      </Panel>
      <Panel title="Schedules" aside={add}>
        <Loaded query={schedules}>{(items) => <ScheduleTable schedules={items} />}</Loaded>
      </Panel>
      {isScheduling && <ScheduleDialog cluster={metadata} onClose={() => setScheduling(false)} />}
    </>
  );
}
