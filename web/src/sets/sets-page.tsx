import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api, idOf, listAll } from '../api/client';
import type { ClusterSet } from '../api/types';
import { useSession } from '../session/session';
import { DataTable, type Column } from '../ui/data-table';
import { formatLabels } from '../ui/format';
import { PageHeading } from '../ui/layout';
import { NameLink } from '../ui/links';
import { ReadAt } from '../ui/read-at';
import { Empty, Loaded } from '../ui/states';
import { Status } from '../ui/status';

const COLUMNS: Column<ClusterSet>[] = [
  { title: 'Set', cell: ({ metadata }) => <NameLink object={metadata} to={`/sets/${idOf(metadata)}`} /> },
  {
    title: 'Rollout',
    width: 124,
    cell: ({ metadata, status }) => <Status word={metadata.deletionTimestamp ? 'Deleting' : status.rollout.phase} />,
  },
  { title: 'Ready', width: 84, cell: ({ status: { counts } }) => `${counts.ready} of ${counts.selected}` },
  {
    title: 'Up to date',
    width: 92,
    from: 'tablet',
    cell: ({ status: { counts } }) => `${counts.updated} of ${counts.selected}`,
  },
  { title: 'Contexts', from: 'desktop', cell: ({ spec }) => formatLabels(spec.contextSelector.matchLabels) || 'All' },
  { title: 'Where it stands', width: '36%', from: 'tablet', cell: ({ status }) => status.rollout.message },
];

const PHASES = ['Halted', 'Degraded', 'Deferred', 'Empty', 'Progressing', 'Complete'];

function templateIn(namespace: string): string {
  return `apiVersion: etcdhub.dev/v1
kind: EtcdClusterSet
metadata:
  name: carts
  namespace: ${namespace}
spec:
  # Each context with these labels gets a cluster.
  contextSelector:
    matchLabels: { tier: edge }
  template:
    spec:
      provider: native
      version: 3.6.18
      size: 3
  rollout:
    maxConcurrent: 1
`;
}

export function SetsPage(): ReactNode {
  const session = useSession();
  const sets = useQuery({
    queryKey: ['sets'],
    queryFn: () => listAll((query) => api.GET('/api/v1/clustersets', { params: { query } })),
    select: (all) =>
      all.toSorted((a, b) => PHASES.indexOf(a.status.rollout.phase) - PHASES.indexOf(b.status.rollout.phase)),
  });
  return (
    <>
      <PageHeading title="Sets" about="One template, rolled out to many contexts.">
        <ReadAt query={sets} />
        {session.maySomewhere('operator') && (
          <Button component={Link} to="/sets/new" state={templateIn(session.homeNamespace)}>
            New set
          </Button>
        )}
      </PageHeading>
      <div className="panel">
        <Loaded query={sets}>
          {(items) => (
            <DataTable
              label="Sets"
              columns={COLUMNS}
              rows={items}
              keyOf={({ metadata }) => idOf(metadata)}
              empty={
                <Empty title="No sets yet">
                  A set makes a cluster in every context that has its labels, and changes them a few at a time.
                </Empty>
              }
            />
          )}
        </Loaded>
      </div>
    </>
  );
}
