import { Button, Progress, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { api, bodyOf, idOf, named } from '../api/client';
import { QUICKLY } from '../api/queries';
import type { ClusterSet } from '../api/types';
import { manifestOf, toYaml } from '../editor/manifest';
import { FormDialog } from '../forms/form-dialog';
import { useSession } from '../session/session';
import { Yaml } from '../ui/code';
import { DataTable, type Column } from '../ui/data-table';
import type { Closable } from '../ui/dialog';
import { EditedElsewhere } from '../ui/edited-elsewhere';
import { count } from '../ui/format';
import { PageHeading, Panel } from '../ui/layout';
import { NameLink } from '../ui/links';
import { ReadAt } from '../ui/read-at';
import { Empty, Loaded, Note } from '../ui/states';
import { Status, toneOf, type Tone } from '../ui/status';

type SetMember = ClusterSet['status']['clusters'][number];

const ROUTE = '/api/v1/namespaces/{namespace}/clustersets/{name}';
const WORST_FIRST: Tone[] = ['bad', 'warn', 'busy', 'neutral', 'good'];

const rankOf = ({ state }: SetMember): number => WORST_FIRST.indexOf(toneOf(state));

function DeleteDialog({ set: { metadata, status }, onClose }: Closable & { set: ClusterSet }): ReactNode {
  const navigate = useNavigate();
  return (
    <FormDialog
      title={`Delete the set ${idOf(metadata)}`}
      initial={{ keepClusters: true }}
      form={({ keepClusters }) => ({
        fields: [{ path: 'keepClusters', label: 'Keep its clusters, to be edited one by one', kind: 'checkbox' }],
        body: !keepClusters && (
          <Note tone="warn">This deletes {count(status.clusters.length, 'cluster')}, each by its deletionPolicy.</Note>
        ),
        action: 'Delete',
        destroys: keepClusters ? undefined : metadata.name,
      })}
      submit={({ keepClusters }) =>
        api.DELETE(ROUTE, { params: { ...named(metadata), query: { keepClusters: `${keepClusters === true}` } } })
      }
      onDone={() => navigate('/sets')}
      onClose={onClose}
    />
  );
}

function SetView({ set, age }: { set: ClusterSet; age: ReactNode }): ReactNode {
  const { metadata, status } = set;
  const { selected, updated, ready } = status.counts;
  const [isDeleting, setDeleting] = useState(false);
  const columns: Column<SetMember>[] = [
    { title: 'Cluster', cell: ({ name }) => <NameLink object={{ namespace: metadata.namespace, name }} /> },
    { title: 'State', width: 124, cell: ({ state }) => <Status word={state} /> },
    { title: 'Context', width: '16%', from: 'tablet', cell: ({ context }) => context },
    { title: 'Why', width: '40%', from: 'tablet', tucked: true, wrap: true, cell: ({ message }) => message },
  ];
  return (
    <>
      <PageHeading title={metadata.name} about={`A set in ${metadata.namespace}`}>
        {useSession().may('operator', metadata.namespace) && !metadata.managedBy && (
          <>
            <Button component={Link} to={`/edit/clustersets/${idOf(metadata)}`} variant="default">
              Edit
            </Button>
            <Button variant="default" onClick={() => setDeleting(true)}>
              Delete…
            </Button>
          </>
        )}
      </PageHeading>
      <EditedElsewhere metadata={metadata} />
      <Panel title="Rollout" aside={<Status word={metadata.deletionTimestamp ? 'Deleting' : status.rollout.phase} />}>
        <Stack className="panel-body" gap={8}>
          <Text className="wrap">{status.rollout.message}</Text>
          <Progress aria-label="Clusters that are up to date" value={selected > 0 ? (100 * updated) / selected : 0} />
          <Text size="xs" c="dimmed">
            Of {count(selected, 'context')}: {updated} up to date, {ready} ready. {age}
          </Text>
        </Stack>
        <DataTable
          label="Clusters"
          columns={columns}
          rows={status.clusters.toSorted((a, b) => rankOf(a) - rankOf(b))}
          keyOf={({ name }) => name}
          empty={<Empty title="No context has its labels" />}
        />
      </Panel>
      <Panel title="Spec">
        <Yaml label="The set’s manifest" text={toYaml(manifestOf(set))} />
      </Panel>
      {isDeleting && <DeleteDialog set={set} onClose={() => setDeleting(false)} />}
    </>
  );
}

export function SetPage(): ReactNode {
  const { namespace = '', name = '' } = useParams();
  const query = useQuery({
    queryKey: ['set', namespace, name],
    queryFn: () => bodyOf(api.GET(ROUTE, { params: named({ namespace, name }) })),
    ...QUICKLY,
  });
  return <Loaded query={query}>{(set) => <SetView set={set} age={<ReadAt query={query} />} />}</Loaded>;
}
