import { Button, Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { api, idOf, listAll } from '../api/client';
import { QUICKLY } from '../api/queries';
import type { Cluster, User } from '../api/types';
import { EditButtons } from '../backups/edit-buttons';
import { runningSpecOf } from '../cluster/running-spec';
import { useSession } from '../session/session';
import { DataTable, type Column } from '../ui/data-table';
import { Panel } from '../ui/layout';
import { Empty, Loaded, Note, Offer } from '../ui/states';
import { Status } from '../ui/status';
import { HowToConnect } from './how-to-connect';
import { DeleteUserDialog, NewUserDialog, RotateDialog } from './user-dialogs';

function conditionOf({ status }: User, type: string): User['status']['conditions'][number] | undefined {
  return status.conditions.find((condition) => condition.type === type);
}

function State({ user }: { user: User }): ReactNode {
  const { status, reason = 'Pending', message } = conditionOf(user, 'Ready') ?? {};
  if (status === 'True') return <Status word="Ready" />;
  const isBusy = reason === 'Pending' || reason === 'Rotating';
  return (
    <>
      <Status
        word={user.metadata.deletionTimestamp ? 'Deleting' : isBusy ? reason : 'Not ready'}
        tone={isBusy ? 'busy' : 'warn'}
      />
      {!isBusy && <div className="muted">{message}</div>}
    </>
  );
}

function Access({ user: { spec } }: { user: User }): ReactNode {
  if (spec.root) return 'Everything, as root';
  return spec.permissions?.map(({ prefix, access }) => (
    <div key={prefix}>
      {access === 'Read' ? 'Reads' : 'Reads and writes'} {prefix ? <span className="mono">{prefix}</span> : 'every key'}
    </div>
  ));
}

function Deliveries({ user: { status } }: { user: User }): ReactNode {
  return status.deliveries.map(({ context, namespace, secretName, delivered }) => (
    <div key={`${context} ${namespace} ${secretName}`}>
      {namespace}/{secretName}{' '}
      <span className="muted">
        in {context}
        {!delivered && ', not delivered'}
      </span>
    </div>
  ));
}

function LoginsOff({ cluster: { metadata, spec } }: { cluster: Cluster }): ReactNode {
  const mayEdit = useSession().may('operator', metadata.namespace) && !metadata.managedBy;
  return (
    <Note tone="warn">
      <Offer text="etcd’s logins are off, so no user is kept to its keys.">
        {mayEdit && (
          <Button
            component={Link}
            to={`/edit/clusters/${idOf(metadata)}`}
            state={{ auth: { ...spec.auth, enabled: true } }}
            variant="default"
          >
            Turn them on…
          </Button>
        )}
      </Offer>
    </Note>
  );
}

export function ClusterUsers({ cluster }: { cluster: Cluster }): ReactNode {
  const { namespace, name } = cluster.metadata;
  const [dialog, setDialog] = useState<{ kind: 'new' } | { kind: 'rotate' | 'delete'; user: User }>();
  const users = useQuery({
    queryKey: ['users of', idOf(cluster.metadata)],
    queryFn: () =>
      listAll((paging) =>
        api.GET('/api/v1/namespaces/{namespace}/users', {
          params: { path: { namespace }, query: { ...paging, cluster: name } },
        }),
      ),
    ...QUICKLY,
  });
  const { connection, allowMaintenance } = runningSpecOf(cluster);
  const isOnlyWatched = connection && !allowMaintenance;
  const mayChange = useSession().may('operator', namespace);
  const buttons = (user: User): ReactNode => (
    <Group gap={4} justify="flex-end">
      <Button variant="default" h={26} onClick={() => setDialog({ kind: 'rotate', user })}>
        Rotate
      </Button>
      <EditButtons plural="users" metadata={user.metadata} onDelete={() => setDialog({ kind: 'delete', user })} />
    </Group>
  );
  const tucked = { from: 'tablet', tucked: true, wrap: true } as const;
  const columns: Column<User>[] = [
    { title: 'User', wrap: true, cell: ({ metadata }) => metadata.name },
    { title: 'State', ...tucked, cell: (user) => <State user={user} /> },
    { title: 'Keys', ...tucked, cell: (user) => <Access user={user} /> },
    { title: 'Login', width: 100, from: 'desktop', cell: ({ status }) => status.login },
    { title: 'Secrets', ...tucked, cell: (user) => <Deliveries user={user} /> },
    {
      title: '',
      width: 'min(220px, 40vw)',
      cell: (user) => mayChange && !user.metadata.deletionTimestamp && buttons(user),
    },
  ];
  const add = mayChange && !isOnlyWatched && (
    <Button variant="default" onClick={() => setDialog({ kind: 'new' })}>
      Add a user
    </Button>
  );
  const none = (
    <Empty title="No users">
      {isOnlyWatched
        ? 'The hub only watches this cluster. Allow maintenance, and it can keep users there.'
        : 'Give each application a user. The hub keeps its credentials and the endpoints in a Secret beside it.'}
    </Empty>
  );
  const onClose = (): void => setDialog(undefined);
  return (
    <>
      {users.data?.some((user) => conditionOf(user, 'Enforced')?.status === 'False') && <LoginsOff cluster={cluster} />}
      <Panel title="Users" aside={add}>
        <Loaded query={users}>
          {(items) => (
            <DataTable
              label="Users"
              columns={columns}
              rows={items}
              keyOf={({ metadata }) => metadata.name}
              empty={none}
            />
          )}
        </Loaded>
      </Panel>
      <HowToConnect cluster={cluster} users={users.data ?? []} />
      {dialog?.kind === 'new' && <NewUserDialog cluster={cluster} onClose={onClose} />}
      {dialog?.kind === 'rotate' && <RotateDialog user={dialog.user} onClose={onClose} />}
      {dialog?.kind === 'delete' && <DeleteUserDialog user={dialog.user} onClose={onClose} />}
    </>
  );
}
