import { Button } from '@mantine/core';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { api, bodyOf } from '../api/client';
import type { Unconfirmed } from '../api/types';
import { FormDialog } from '../forms/form-dialog';
import { DataTable, type Column } from '../ui/data-table';
import type { Closable } from '../ui/dialog';
import { count } from '../ui/format';
import { PageHeading } from '../ui/layout';
import { LinkButton } from '../ui/links';
import { Empty, Loaded, Note } from '../ui/states';

const KINDS: Record<Unconfirmed['kind'], { word: string; confirmed: string }> = {
  Token: { word: 'Token', confirmed: 'It gives access again.' },
  EtcdCluster: { word: 'Cluster', confirmed: 'Deleting it destroys its data, at once if it is being deleted.' },
  EtcdBackup: { word: 'Backup', confirmed: 'Deleting it removes its object, at once if it is being deleted.' },
  EtcdBackupSchedule: { word: 'Schedule', confirmed: 'Its retention removes backups again.' },
  EtcdUser: { word: 'User', confirmed: 'If etcd no longer has it, it is made again.' },
};

const nameOf = ({ namespace, name }: Unconfirmed): string => (namespace ? `${namespace}/${name}` : name);

function useUnconfirmed(): UseQueryResult<Unconfirmed[]> {
  return useQuery({
    queryKey: ['unconfirmed'],
    queryFn: async () => (await bodyOf(api.GET('/api/v1/unconfirmed'))).items,
    // Only a start of the hub adds to the list.
    refetchInterval: 60_000,
  });
}

/** The banner is only for an admin of the whole hub. */
export function UnconfirmedBanner(): ReactNode {
  const { data: items = [] } = useUnconfirmed();
  if (items.length === 0) return null;
  return (
    <Note tone="warn">
      The database was loaded from a dump, and its tokens and deletions wait to be confirmed.{' '}
      <Link to="/unconfirmed">Review {count(items.length, 'object')}</Link>
    </Note>
  );
}

function ConfirmDialog({ items, onClose }: Closable & { items: Unconfirmed[] }): ReactNode {
  const one = items.length === 1 ? items[0] : undefined;
  const outcome = one
    ? KINDS[one.kind].confirmed
    : 'Each token and user gives access again, and each policy Delete and retention destroys data again.';
  return (
    <FormDialog
      title={`Confirm ${one ? nameOf(one) : count(items.length, 'object')}`}
      form={{
        body: <Note tone="warn">{outcome}</Note>,
        action: 'Confirm',
        destroys:
          one?.kind === 'Token' || one?.kind === 'EtcdUser' ? undefined : (one?.name ?? `confirm ${items.length}`),
      }}
      submit={() => api.POST('/api/v1/unconfirmed/confirm', { params: { query: one } })}
      onClose={onClose}
    />
  );
}

export function UnconfirmedPage(): ReactNode {
  const query = useUnconfirmed();
  const [chosen, choose] = useState<Unconfirmed[]>();
  const columns: Column<Unconfirmed>[] = [
    { title: 'Name', cell: nameOf },
    { title: 'Kind', width: 96, cell: ({ kind }) => KINDS[kind].word },
    { title: 'Once confirmed', width: '46%', from: 'tablet', wrap: true, cell: ({ kind }) => KINDS[kind].confirmed },
    { title: '', width: 96, cell: (item) => <LinkButton onClick={() => choose([item])}>Confirm…</LinkButton> },
  ];
  return (
    <>
      <PageHeading
        title="From the dump"
        about="These may have been revoked or made safer since the dump. Do that again first, and confirm the rest."
      >
        <Button variant="default" disabled={!query.data?.length} onClick={() => choose(query.data)}>
          Confirm all…
        </Button>
      </PageHeading>
      <div className="panel">
        <Loaded query={query}>
          {(items) => (
            <DataTable
              label="Unconfirmed objects"
              columns={columns}
              rows={items}
              keyOf={(item) => `${item.kind} ${nameOf(item)}`}
              empty={<Empty title="Nothing waits for a confirmation" />}
            />
          )}
        </Loaded>
      </div>
      {chosen && <ConfirmDialog items={chosen} onClose={() => choose(undefined)} />}
    </>
  );
}
