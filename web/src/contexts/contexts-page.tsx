import { ActionIcon, Button, Group, Menu } from '@mantine/core';
import { Ellipsis } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { api } from '../api/client';
import { useContexts } from '../api/queries';
import type { Context } from '../api/types';
import { contextsOf } from '../cluster/contexts-of';
import { useFleet } from '../fleet/use-fleet';
import { FormDialog } from '../forms/form-dialog';
import { useSession } from '../session/session';
import { Age } from '../ui/age';
import { DataTable, type Column } from '../ui/data-table';
import { SearchFilter, useUrlState } from '../ui/filters';
import { count, formatLabels } from '../ui/format';
import { PageHeading } from '../ui/layout';
import { Empty, Loaded, Note, Offer } from '../ui/states';
import { CheckDialog } from './check-dialog';
import { ContextDialog } from './context-dialog';
import { ContextState, troubledFirst, troubleOf } from './context-state';
import { EvacuateDialog } from './evacuate-dialog';

type Asking = { to: 'add'; context?: undefined } | { to: 'check' | 'evacuate' | 'edit' | 'remove'; context: Context };

function Actions({ context, ask }: { context: Context; ask: (asking: Asking) => void }): ReactNode {
  const session = useSession();
  if (!session.may('operator')) return null;
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={`Actions for ${context.name}`} display="block">
          <Ellipsis />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown maw={280}>
        <Menu.Item component={Link} to={`/contexts/${context.name}`}>
          Discover its etcd
        </Menu.Item>
        {session.may('admin') && <Menu.Item onClick={() => ask({ to: 'check', context })}>Check…</Menu.Item>}
        {session.may('admin') && (
          <Menu.Item component={Link} to={`/contexts/${context.name}/evacuation`}>
            Evacuation
          </Menu.Item>
        )}
        {context.managedBy && <Menu.Label>Read-only here. Edit the {context.managedBy} in the hub cluster.</Menu.Label>}
        {session.may('admin') && !context.managedBy && (
          <>
            <Menu.Item onClick={() => ask({ to: 'edit', context })}>Edit…</Menu.Item>
            <Menu.Item c="var(--bad)" onClick={() => ask({ to: 'remove', context })}>
              Remove…
            </Menu.Item>
          </>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}

function ContextTable({ contexts, ask }: { contexts: Context[]; ask: (asking: Asking) => void }): ReactNode {
  const search = useUrlState()[0].get('search')?.trim() ?? '';
  const clusters = new Map<string, number>();
  for (const context of useFleet().rows.flatMap(({ cluster }) => contextsOf(cluster.status)))
    clusters.set(context, (clusters.get(context) ?? 0) + 1);
  const rows = troubledFirst(contexts).filter(({ name, labels }) => `${name} ${formatLabels(labels)}`.includes(search));
  const isAdmin = useSession().may('admin');
  const lost = rows.filter(({ name, status }) => isAdmin && !status.reachable && clusters.has(name));
  const columns: Column<Context>[] = [
    { title: 'Context', cell: ({ name }) => <b style={{ fontWeight: 500 }}>{name}</b> },
    {
      title: 'State',
      width: 124,
      cell: ({ status }) => <ContextState status={status} />,
    },
    {
      title: 'Server',
      width: '26%',
      from: 'tablet',
      tucked: (context) => troubleOf(context) !== undefined,
      wrap: true,
      cell: (context) => troubleOf(context) ?? context.server,
    },
    {
      title: 'Clusters',
      width: 104,
      from: 'tablet',
      cell: ({ name }) => <Link to={`/?context=${name}`}>{count(clusters.get(name) ?? 0, 'cluster')}</Link>,
    },
    { title: 'Kubernetes', width: 96, from: 'desktop', cell: ({ status }) => status.kubernetesVersion ?? '–' },
    { title: 'Operators', from: 'desktop', cell: ({ status }) => status.operators.join(', ') || '–' },
    { title: 'Labels', from: 'desktop', cell: ({ labels }) => formatLabels(labels) || '–' },
    {
      title: 'Open to',
      from: 'desktop',
      cell: ({ allowedNamespaces }) => (allowedNamespaces ? allowedNamespaces.join(', ') || 'No namespace' : 'All'),
    },
    { title: 'Probed', width: 76, cell: ({ status }) => <Age time={status.observedAt} /> },
    { title: '', width: 48, cell: (context) => <Actions context={context} ask={ask} /> },
  ];
  if (contexts.length === 0)
    return (
      <div className="panel">
        <Empty title="No contexts yet">Add one to run clusters in it, or to discover those that it has.</Empty>
      </div>
    );
  return (
    <>
      {lost.map((context) => (
        <Note key={context.name} tone="warn">
          <Offer
            text={`${context.name} does not answer, and has ${count(clusters.get(context.name) ?? 0, 'cluster')}.`}
          >
            <Button variant="default" onClick={() => ask({ to: 'evacuate', context })}>
              Evacuate…
            </Button>
          </Offer>
        </Note>
      ))}
      <Group role="search">
        <SearchFilter name="search" label="Search by name or label" />
      </Group>
      <div className="panel">
        <DataTable
          label="Contexts"
          columns={columns}
          rows={rows}
          keyOf={({ name }) => name}
          empty={<Empty title="No context matches" />}
        />
      </div>
    </>
  );
}

export function ContextsPage(): ReactNode {
  const contexts = useContexts();
  const [asking, ask] = useState<Asking>();
  const close = (): void => ask(undefined);
  return (
    <>
      <PageHeading title="Contexts" about="The Kubernetes clusters that the hub works in.">
        {useSession().may('admin') && <Button onClick={() => ask({ to: 'add' })}>Add a context</Button>}
      </PageHeading>
      <Loaded query={contexts}>{(items) => <ContextTable contexts={items} ask={ask} />}</Loaded>
      {(asking?.to === 'add' || asking?.to === 'edit') && <ContextDialog context={asking.context} onClose={close} />}
      {asking?.to === 'check' && <CheckDialog name={asking.context.name} onClose={close} />}
      {asking?.to === 'evacuate' && <EvacuateDialog name={asking.context.name} onClose={close} />}
      {asking?.to === 'remove' && (
        <FormDialog
          title={`Remove the context ${asking.context.name}`}
          form={{
            body: 'The hub forgets its credentials, and changes nothing in it. One that still has clusters is not removed.',
            action: 'Remove',
          }}
          submit={() => api.DELETE('/api/v1/contexts/{name}', { params: { path: { name: asking.context.name } } })}
          onClose={close}
        />
      )}
    </>
  );
}
