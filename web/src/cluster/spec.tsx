import { Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, bodyOf, idOf, named } from '../api/client';
import type { Cluster, DownstreamObject } from '../api/types';
import { manifestOf, toYaml } from '../editor/manifest';
import { Age } from '../ui/age';
import { Yaml } from '../ui/code';
import { DataTable, type Column } from '../ui/data-table';
import { Dialog } from '../ui/dialog';
import { EditedElsewhere } from '../ui/edited-elsewhere';
import { Facts, Panel } from '../ui/layout';
import { LinkButton } from '../ui/links';
import { ReadAt } from '../ui/read-at';
import { Empty, Loaded } from '../ui/states';
import { Status } from '../ui/status';
import { contextsOf } from './contexts-of';
import { runningSpecOf } from './running-spec';

function Downstream({ cluster }: { cluster: Cluster }): ReactNode {
  const [opened, open] = useState<DownstreamObject>();
  const objects = useQuery({
    queryKey: ['objects', idOf(cluster.metadata)],
    queryFn: () =>
      bodyOf(api.GET('/api/v1/namespaces/{namespace}/clusters/{name}/objects', { params: named(cluster.metadata) })),
  });
  const columns: Column<DownstreamObject>[] = [
    { title: 'Kind', width: '30%', cell: ({ kind }) => kind },
    {
      title: 'Name',
      cell: (one) => (one.object ? <LinkButton onClick={() => open(one)}>{one.name}</LinkButton> : one.name),
    },
    ...(cluster.status.spread
      ? [{ title: 'Context', width: '16%', cell: ({ context }: DownstreamObject) => context }]
      : []),
    { title: 'State', width: '24%', cell: ({ state }) => state && <Status word={state} /> },
    { title: 'Made', width: 80, from: 'desktop', cell: ({ creationTimestamp }) => <Age time={creationTimestamp} /> },
  ];
  const none = runningSpecOf(cluster).connection ? (
    <Empty title="None">The hub makes nothing for an imported cluster.</Empty>
  ) : (
    <Empty title="None yet" />
  );
  const { targetNamespace } = runningSpecOf(cluster);
  const place = targetNamespace && `Namespace ${targetNamespace} of ${contextsOf(cluster.status).join(', ')}`;
  return (
    <Panel title="Downstream objects" aside={<ReadAt query={objects}>{place}</ReadAt>}>
      <Loaded query={objects}>
        {({ items }) => (
          <DataTable
            label="Downstream objects"
            columns={columns}
            rows={items.toSorted((a, b) => Number(!a.state) - Number(!b.state))}
            keyOf={({ context, kind, name }) => `${context}/${kind}/${name}`}
            empty={none}
          />
        )}
      </Loaded>
      {opened && (
        <Dialog title={`${opened.kind} ${opened.name}`} onClose={() => open(undefined)}>
          <Yaml label="The object" text={toYaml(opened.object)} />
        </Dialog>
      )}
    </Panel>
  );
}

export function Spec({ cluster }: { cluster: Cluster }): ReactNode {
  const { metadata, status } = cluster;
  const facts: [string, ReactNode][] = [
    ['Endpoints', status.endpoints.length > 0 && <span className="mono wrap">{status.endpoints.join('\n')}</span>],
    ['Cluster ID', status.clusterId && <span className="mono">{status.clusterId}</span>],
    ...Object.entries(status.providerStatus),
    ...status.conditions.map(({ type, status: value, message }): [string, string] => [type, `${value}. ${message}`]),
    ['Polled', <Age key="age" time={status.observedAt} otherwise="Never" />],
  ];
  return (
    <>
      <EditedElsewhere metadata={metadata} />
      <div className="columns">
        <Stack>
          <Panel title="Spec">
            <Yaml label="The cluster’s manifest" text={toYaml(manifestOf(cluster))} />
          </Panel>
          {status.runningSpec && (
            <Panel title="What runs since its move">
              <Yaml label="The spec that runs" text={toYaml(status.runningSpec)} />
            </Panel>
          )}
          <Panel title="Status">
            <div className="panel-body">
              <Facts facts={facts} />
            </div>
          </Panel>
        </Stack>
        <Downstream cluster={cluster} />
      </div>
    </>
  );
}
