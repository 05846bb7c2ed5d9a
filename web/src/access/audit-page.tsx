import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { usePages } from '../api/queries';
import type { AuditEntry } from '../api/types';
import { NoMatch } from '../fleet/fleet-filters';
import { Age } from '../ui/age';
import { DataTable, type Column } from '../ui/data-table';
import { SearchFilter, useUrlState } from '../ui/filters';
import { PageHeading } from '../ui/layout';
import { Empty, Loaded, More } from '../ui/states';
import { Status } from '../ui/status';

const FILTERS = {
  actor: 'Who, such as token:shop-ci',
  action: 'Action, such as read keys',
  namespace: 'Namespace',
  name: 'Object’s name',
};

function deedOf({ actor, outcome, action, kind, namespace, name, detail }: AuditEntry): ReactNode {
  return (
    <>
      <b style={{ fontWeight: 500 }}>{action}</b> {kind} {[namespace, name].filter(Boolean).join('/')}{' '}
      <span className="muted">{detail}</span>
      <div className="phone-only">
        {actor}: {outcome}
      </div>
    </>
  );
}

const COLUMNS: Column<AuditEntry>[] = [
  { title: 'When', width: 84, cell: ({ time }) => <Age time={time} /> },
  { title: 'Who', width: '18%', from: 'tablet', wrap: true, cell: ({ actor }) => actor },
  { title: 'What', wrap: true, cell: deedOf },
  { title: 'From', width: 130, from: 'desktop', cell: ({ address }) => address ?? '–' },
  {
    title: 'Outcome',
    width: 116,
    from: 'tablet',
    cell: ({ outcome }) => (
      <Status word={outcome} tone={['Succeeded', 'Unknown'].includes(outcome) ? undefined : 'warn'} />
    ),
  },
];

export function AuditPage(): ReactNode {
  const [params] = useUrlState();
  const filters = Object.fromEntries(Object.keys(FILTERS).map((name) => [name, params.get(name)?.trim() || undefined]));
  const entries = usePages(['audit', filters], 50, (paging) =>
    api.GET('/api/v1/audit', { params: { query: { ...filters, ...paging, order: 'newest' } } }),
  );
  return (
    <>
      <PageHeading title="Audit log" about="Who changed what, and who read keys. A filter matches a whole value." />
      <Group gap={8} role="search">
        {Object.entries(FILTERS).map(([name, label]) => (
          <SearchFilter key={name} name={name} label={label} delayMs={400} />
        ))}
      </Group>
      <div className="panel">
        <Loaded query={entries}>
          {(items) => (
            <DataTable
              label="Audit log"
              columns={COLUMNS}
              rows={items}
              keyOf={(_entry, index) => index}
              empty={params.size > 0 ? <NoMatch /> : <Empty title="Nothing has been recorded yet" />}
            />
          )}
        </Loaded>
        <More query={entries} />
      </div>
    </>
  );
}
