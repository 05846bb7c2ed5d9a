import type { ReactNode } from 'react';
import { api, idOf, named } from '../api/client';
import { useContexts } from '../api/queries';
import type { Cluster, Input, User } from '../api/types';
import { contextField, type Contexts } from '../forms/context-field';
import type { Field } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import { valueAt, type Draft } from '../forms/paths';
import type { Closable } from '../ui/dialog';
import { count } from '../ui/format';
import { Note } from '../ui/states';

// The paths are the hub's own, so that a refusal marks its field.
const PERMISSION = 'spec.permissions[0]';
const TARGET = 'spec.deliverTo[0]';

function fieldsFor({ metadata, status }: Cluster, draft: Draft, contexts: Contexts): Field[] {
  const context = contextField(`${TARGET}.context`, contexts, metadata.namespace);
  const home = status.placement.context ? [{ value: '', label: 'Wherever the cluster runs' }] : [];
  const keys: Field[] = [
    { path: `${PERMISSION}.prefix`, label: 'Key prefix', kind: 'verbatim', required: true, placeholder: '/app/' },
    {
      path: `${PERMISSION}.access`,
      label: 'Access',
      options: [{ value: 'ReadWrite', label: 'Read and write' }, 'Read'],
    },
  ];
  const target: Field[] = [
    { ...context, required: home.length === 0, options: [...home, ...(context.options ?? [])] },
    { path: `${TARGET}.namespace`, label: 'Namespace there', placeholder: metadata.namespace },
    { path: `${TARGET}.secretName`, label: 'Secret name', placeholder: 'The format’s default' },
    {
      path: `${TARGET}.format`,
      label: 'Format',
      options: [{ value: '', label: 'Default' }, 'ClusterAPI', 'Cilium', 'Kamaji'],
    },
  ];
  return [
    { path: 'metadata.name', label: 'Name', required: true },
    {
      path: 'spec.login',
      label: 'Login',
      options: [{ value: '', label: 'A certificate, if it can have one' }, 'Password'],
      help: 'Patroni and APISIX need a password.',
    },
    { path: 'spec.root', label: 'It may do anything, as a Kubernetes API server must', kind: 'checkbox' },
    ...(valueAt(draft, 'spec.root') ? [] : keys),
    { path: 'isDelivered', label: 'Keep its credentials in a Secret in Kubernetes', kind: 'checkbox' },
    ...(draft.isDelivered ? target : []),
  ];
}

function manifestOf({ metadata }: Cluster, draft: Draft): Input<'EtcdUserManifest'> {
  const spec = {
    cluster: metadata.name,
    login: valueAt(draft, 'spec.login'),
    ...(valueAt(draft, 'spec.root') ? { root: true } : { permissions: [valueAt(draft, PERMISSION)] }),
    deliverTo: draft.isDelivered ? [valueAt(draft, TARGET) ?? {}] : undefined,
  };
  return {
    apiVersion: 'etcdhub.dev/v1',
    kind: 'EtcdUser',
    metadata: draft.metadata,
    spec,
  } as Input<'EtcdUserManifest'>;
}

export function NewUserDialog({ cluster, onClose }: Closable & { cluster: Cluster }): ReactNode {
  const contexts = useContexts();
  const path = { namespace: cluster.metadata.namespace };
  const restarts = <Note tone="warn">Kamaji gets a CA of its own. Each member restarts once to trust it.</Note>;
  return (
    <FormDialog
      title={`New user of ${idOf(cluster.metadata)}`}
      initial={{
        isDelivered: Boolean(cluster.status.placement.context),
        spec: { 'permissions[0]': { access: 'ReadWrite' } },
      }}
      form={(draft) => ({
        fields: fieldsFor(cluster, draft, contexts),
        body: valueAt(draft, `${TARGET}.format`) === 'Kamaji' && restarts,
        action: 'Add',
      })}
      submit={(draft) =>
        api.POST('/api/v1/namespaces/{namespace}/users', { params: { path }, body: manifestOf(cluster, draft) })
      }
      onClose={onClose}
    />
  );
}

export function RotateDialog({ user: { metadata }, onClose }: Closable & { user: User }): ReactNode {
  const overlap: Field = {
    path: 'overlap',
    label: 'The old credentials go on working for',
    required: true,
    whole: true,
    help: 'Give applications the time to read their Secrets again. With 0s, the old ones end at once.',
  };
  return (
    <FormDialog
      title={`Rotate the credentials of ${idOf(metadata)}`}
      initial={{ overlap: '1h' }}
      form={{ fields: [overlap], action: 'Rotate' }}
      submit={(draft) =>
        api.POST('/api/v1/namespaces/{namespace}/users/{name}/rotate', {
          params: { ...named(metadata), query: { overlap: String(draft.overlap) } },
        })
      }
      onClose={onClose}
    />
  );
}

export function DeleteUserDialog({ user: { metadata, status }, onClose }: Closable & { user: User }): ReactNode {
  const secrets =
    status.deliveries.length > 0 ? `, and its ${count(status.deliveries.length, 'Secret')} will be removed` : '';
  return (
    <FormDialog
      title={`Delete the user ${idOf(metadata)}`}
      form={{ body: `Its access ends at once${secrets}. Its keys stay.`, action: 'Delete', destroys: metadata.name }}
      submit={() => api.DELETE('/api/v1/namespaces/{namespace}/users/{name}', { params: named(metadata) })}
      onClose={onClose}
    />
  );
}
