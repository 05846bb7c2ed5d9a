import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { api, idOf, listAll, named } from '../api/client';
import { QUICKLY } from '../api/queries';
import type { Policy } from '../api/types';
import { FormDialog } from '../forms/form-dialog';
import { useSession } from '../session/session';
import type { Closable } from '../ui/dialog';
import { DataTable, type Column } from '../ui/data-table';
import { count, formatLabels } from '../ui/format';
import { Panel } from '../ui/layout';
import { QualifiedName } from '../ui/links';
import { Empty, Loaded, Note } from '../ui/states';
import { Status } from '../ui/status';
import { describeKeeping } from './descriptions';
import { EditButtons } from './edit-buttons';

function templateIn(namespace: string): string {
  return `apiVersion: etcdhub.dev/v1
kind: EtcdBackupPolicy
metadata:
  name: standard
  namespace: ${namespace}
spec:
  # Each cluster with these labels gets a schedule. With none, every cluster does.
  clusterSelector:
    matchLabels: {}
  # Only an admin may cover the clusters of every namespace.
  allNamespaces: false
  template:
    schedule: 0 2 * * *
    continuous: { window: 7d }
    retention: { keep: 7, weekly: 4, monthly: 6 }
    backupTemplate:
      destination:
        objectURLTemplate: file:///{{ .Namespace }}/{{ .ClusterName }}/{{ .Name }}.db
`;
}

function describeSelection({ spec: { clusterSelector, allNamespaces } }: Policy): string {
  return `${formatLabels(clusterSelector.matchLabels) || 'All'}, in ${allNamespaces ? 'every' : 'its'} namespace`;
}

function Covered({ policy: { metadata, spec, status } }: { policy: Policy }): ReactNode {
  const { selected, covered } = status.counts;
  if (metadata.deletionTimestamp) return <Status word="Deleting" />;
  if (status.observedGeneration !== metadata.generation) return <Status word="Updating" />;
  if (spec.template.paused) return <Status word="Paused" tone="warn" />;
  if (selected === 0) return <Status word="No match" tone="warn" />;
  return <Status word={`${covered} of ${selected}`} tone={covered < selected ? 'warn' : 'good'} />;
}

function Uncovered({ policy: { metadata, status } }: { policy: Policy }): ReactNode {
  const { counts, uncovered } = status;
  if (uncovered.length === 0) return null;
  const missing = counts.selected - counts.covered;
  return (
    <Note tone="warn">
      The policy {idOf(metadata)} does not cover {count(missing, 'cluster')}.
      {missing > uncovered.length && ` These are the first ${uncovered.length}.`}
      {uncovered.map(({ cluster, message }) => (
        <p key={cluster} style={{ margin: '4px 0 0' }}>
          <Link to={`/clusters/${cluster}/backups`}>{cluster}</Link>: {message}
        </p>
      ))}
    </Note>
  );
}

function DeleteDialog({ policy: { metadata, status }, onClose }: Closable & { policy: Policy }): ReactNode {
  const clusters = count(status.counts.covered, 'cluster');
  return (
    <FormDialog
      title={`Delete the policy ${idOf(metadata)}`}
      form={{
        body: `Its schedules go with it, so it stops backing up ${clusters}. The backups that it has taken stay.`,
        action: 'Delete',
      }}
      submit={() => api.DELETE('/api/v1/namespaces/{namespace}/backuppolicies/{name}', { params: named(metadata) })}
      onClose={onClose}
    />
  );
}

export function Policies(): ReactNode {
  const session = useSession();
  const [doomed, setDoomed] = useState<Policy>();
  const policies = useQuery({
    queryKey: ['policies'],
    queryFn: () => listAll((query) => api.GET('/api/v1/backuppolicies', { params: { query } })),
    ...QUICKLY,
  });
  const mayChange = ({ metadata, spec }: Policy): boolean =>
    spec.allNamespaces ? session.may('admin') : session.may('operator', metadata.namespace);
  const columns: Column<Policy>[] = [
    { title: 'Policy', cell: ({ metadata }) => <QualifiedName namespace={metadata.namespace} name={metadata.name} /> },
    { title: 'Covers', width: 110, from: 'tablet', tucked: true, cell: (policy) => <Covered policy={policy} /> },
    { title: 'Clusters', from: 'tablet', tucked: true, wrap: true, cell: describeSelection },
    { title: 'When', from: 'desktop', cell: ({ spec: { template } }) => `${template.schedule} (${template.timeZone})` },
    { title: 'Keeps', from: 'tablet', tucked: true, wrap: true, cell: ({ spec }) => describeKeeping(spec.template) },
    {
      title: '',
      width: 146,
      cell: (policy) =>
        mayChange(policy) && (
          <EditButtons plural="backuppolicies" metadata={policy.metadata} onDelete={() => setDoomed(policy)} />
        ),
    },
  ];
  const add = session.maySomewhere('operator') && (
    <Button component={Link} to="/backups/policies/new" state={templateIn(session.homeNamespace)} variant="default">
      New policy
    </Button>
  );
  const none = (
    <Empty title="No policies">A policy gives a schedule to every cluster that matches, new ones too.</Empty>
  );
  return (
    <Panel title="Policies" aside={add}>
      <Loaded query={policies}>
        {(items) => (
          <>
            {items.map((policy) => (
              <Uncovered key={idOf(policy.metadata)} policy={policy} />
            ))}
            <DataTable
              label="Policies"
              columns={columns}
              rows={items}
              keyOf={({ metadata }) => idOf(metadata)}
              empty={none}
            />
          </>
        )}
      </Loaded>
      {doomed && <DeleteDialog policy={doomed} onClose={() => setDoomed(undefined)} />}
    </Panel>
  );
}
