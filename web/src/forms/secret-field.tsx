import { NativeSelect } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, bodyOf, listAll } from '../api/client';
import type { Input } from '../api/types';
import type { Control, Field } from './fields';
import { FormDialog } from './form-dialog';
import type { Draft } from './paths';

/** No Secret can have this name. */
const NEW = '+';

/** Each key of the Secret, and how to ask for it. */
const PURPOSES = {
  etcd: {
    'ca.crt': { label: 'CA certificate', kind: 'textarea' },
    'tls.crt': { label: 'Client certificate', kind: 'textarea' },
    'tls.key': { label: 'Client key', kind: 'textarea' },
    username: { label: 'User name' },
    password: { label: 'Password', kind: 'password' },
  },
  login: {
    username: { label: 'User name', required: true },
    password: { label: 'Password', kind: 'password', required: true },
  },
  ca: {
    'tls.crt': { label: 'CA certificate, and then its issuers', kind: 'textarea', required: true },
    'tls.key': { label: 'CA key', kind: 'textarea', required: true },
  },
  bucket: {
    AWS_ACCESS_KEY_ID: { label: 'Access key ID', required: true },
    AWS_SECRET_ACCESS_KEY: { label: 'Secret access key', kind: 'password', required: true },
  },
  encryption: {
    key: {
      label: 'Passphrase or age identity',
      kind: 'password',
      required: true,
      help: 'Keep a copy. Without it, the backups are lost.',
    },
  },
} satisfies Record<string, Record<string, Omit<Field, 'path'>>>;

interface Props extends Control {
  namespace: string;
  purpose: keyof typeof PURPOSES;
}

function SecretChoice({ namespace, purpose, value, onChange, ...texts }: Props): ReactNode {
  const [isAdding, setAdding] = useState(false);
  const path = { namespace };
  const secrets = useQuery({
    queryKey: ['secrets', namespace],
    queryFn: () => listAll((query) => api.GET('/api/v1/namespaces/{namespace}/secrets', { params: { path, query } })),
    refetchInterval: false,
  });
  const chosen = typeof value === 'string' ? value : '';
  const names = new Set([chosen, ...(secrets.data ?? []).map(({ metadata }) => metadata.name)].filter(Boolean));
  const keys = Object.entries(PURPOSES[purpose]);
  const create = ({ metadata, ...values }: Draft): Promise<{ metadata: { name: string } }> => {
    const stringData = Object.fromEntries(keys.map(([key], index) => [key, values[index]]));
    const body = { apiVersion: 'v1', kind: 'Secret', metadata, stringData } as Input<'SecretManifest'>;
    return bodyOf(api.POST('/api/v1/namespaces/{namespace}/secrets', { params: { path }, body }));
  };
  return (
    <>
      <NativeSelect
        {...texts}
        description={secrets.error ? `The Secrets could not be listed. ${secrets.error.message}` : texts.description}
        value={chosen}
        data={[{ value: '', label: 'None' }, ...names, { value: NEW, label: 'New Secret…' }]}
        onChange={({ target }) => (target.value === NEW ? setAdding(true) : onChange(target.value || undefined))}
      />
      {isAdding && (
        <FormDialog
          title={`New Secret in ${namespace}`}
          form={{
            fields: [
              { path: 'metadata.name', label: 'Secret name', required: true, whole: true },
              ...keys.map(([, field], index): Field => ({ ...field, path: String(index) })),
            ],
            body: <span className="muted">The hub stores the values encrypted, and never shows them again.</span>,
            action: 'Store the Secret',
          }}
          submit={create}
          onClose={() => setAdding(false)}
          onDone={({ metadata }) => {
            setAdding(false);
            onChange(metadata.name);
          }}
        />
      )}
    </>
  );
}

/** Chooses one of a namespace's Secrets, or stores a new one. */
export function secretField(field: Field, namespace: string, purpose: Props['purpose']): Field {
  return { ...field, render: (control) => <SecretChoice {...control} namespace={namespace} purpose={purpose} /> };
}
