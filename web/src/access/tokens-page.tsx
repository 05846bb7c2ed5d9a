import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, bodyOf, listAll } from '../api/client';
import { serverNow } from '../api/clock';
import type { Input, Token } from '../api/types';
import type { Field } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import { Age } from '../ui/age';
import { Copyable } from '../ui/code';
import { DataTable, type Column } from '../ui/data-table';
import { Dialog, type Closable } from '../ui/dialog';
import { PageHeading } from '../ui/layout';
import { Empty, Loaded, Note } from '../ui/states';
import { Status } from '../ui/status';

const FIELDS: Field[] = [
  { path: 'name', label: 'Name', required: true, placeholder: 'shop-ci' },
  { path: 'role', label: 'Role', options: ['viewer', 'operator', 'admin'] },
  { path: 'namespaces', label: 'Namespaces', kind: 'list', placeholder: 'The whole hub' },
  { path: 'expiresIn', label: 'Expires in', placeholder: '90d' },
  { path: 'readKeys', label: 'May read keys and download snapshots', kind: 'checkbox' },
];

function NewToken({ onClose }: Closable): ReactNode {
  const [made, setMade] = useState<Token>();
  if (made) {
    return (
      <Dialog title={`The token ${made.name}`} onClose={onClose}>
        <Note tone="warn">Copy it now. The hub keeps only its hash, and cannot show it again.</Note>
        <Copyable text={made.token ?? ''} />
      </Dialog>
    );
  }
  return (
    <FormDialog
      title="New token"
      initial={{ role: 'viewer' }}
      form={{ fields: FIELDS, action: 'Create' }}
      submit={(body) => bodyOf(api.POST('/api/v1/tokens', { body: body as Input<'TokenRequest'> }))}
      onDone={setMade}
      onClose={onClose}
    />
  );
}

export function TokensPage(): ReactNode {
  const tokens = useQuery({
    queryKey: ['tokens'],
    queryFn: () => listAll((query) => api.GET('/api/v1/tokens', { params: { query } })),
  });
  const [isAdding, setAdding] = useState(false);
  const [doomed, setDoomed] = useState<string>();
  const columns: Column<Token>[] = [
    { title: 'Token', cell: ({ name }) => name },
    { title: 'Role', width: '18%', cell: ({ role, readKeys }) => (readKeys ? `${role}, reads keys` : role) },
    { title: 'Namespaces', from: 'tablet', cell: ({ namespaces }) => namespaces?.join(', ') ?? 'The whole hub' },
    { title: 'Made by', from: 'desktop', cell: ({ createdBy }) => createdBy },
    {
      title: 'Last used',
      width: 90,
      from: 'tablet',
      cell: ({ lastUseTime }) => <Age time={lastUseTime} otherwise="Never" />,
    },
    {
      title: 'Expires',
      width: 96,
      cell: ({ expiryTime }) =>
        Date.parse(expiryTime) < serverNow() ? <Status word="Expired" /> : <Age time={expiryTime} ahead />,
    },
    {
      title: '',
      width: 92,
      cell: ({ name }) => (
        <Button variant="default" h={26} aria-label={`Revoke ${name}`} onClick={() => setDoomed(name)}>
          Revoke
        </Button>
      ),
    },
  ];
  const none = (
    <Empty title="No tokens yet">
      Give each person and program its own, so that the audit log can tell them apart.
    </Empty>
  );
  return (
    <>
      <PageHeading title="Tokens" about="Each has a role, may be limited to namespaces, and expires.">
        <Button onClick={() => setAdding(true)}>New token</Button>
      </PageHeading>
      <div className="panel">
        <Loaded query={tokens}>
          {(items) => (
            <DataTable label="Tokens" columns={columns} rows={items} keyOf={({ name }) => name} empty={none} />
          )}
        </Loaded>
      </div>
      {isAdding && <NewToken onClose={() => setAdding(false)} />}
      {doomed && (
        <FormDialog
          title={`Revoke the token ${doomed}`}
          form={{ body: 'Whoever uses it is refused from now on. This cannot be undone.', action: 'Revoke' }}
          submit={() => api.DELETE('/api/v1/tokens/{name}', { params: { path: { name: doomed } } })}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}
