import type { Cluster } from '../api/types';
import { contextField, type Contexts } from '../forms/context-field';
import type { Field } from '../forms/fields';
import type { Draft } from '../forms/paths';
import { secretField } from '../forms/secret-field';

export const MODES = [
  { value: '', label: 'Live, while it takes writes' },
  { value: 'Snapshot', label: 'By snapshot, with writes stopped' },
];

const TARGET_FIELDS: Field[] = [
  { path: 'spec.targetNamespace', label: 'Namespace there', placeholder: 'The same' },
  { path: 'spec.storage.storageClassName', label: 'Storage class there', placeholder: 'The same' },
  {
    path: 'spec.expose.type',
    label: 'Applications reach it by',
    options: [{ value: '', label: 'The same' }, 'ClusterIP', 'NodePort', 'LoadBalancer'],
  },
];

const LIVE_FIELDS: Field[] = [
  {
    path: 'network',
    label: 'Members reach each other by',
    options: [
      { value: '', label: 'NodePort' },
      'LoadBalancer',
      { value: 'ClusterIP', label: 'ClusterIP, on a flat network' },
    ],
  },
  { path: 'pause', label: 'Pause before the last old member leaves', kind: 'checkbox' },
];

const snapshotFields = (namespace: string): Field[] => [
  { path: 'spec.expose.serviceName', label: 'Service name there', placeholder: 'The same' },
  { path: 'spec.version', label: 'Version there', placeholder: 'The same' },
  { path: 'writeStopLimit', label: 'Stop writes for at most', placeholder: '15m' },
  secretField(
    {
      path: 'spec.auth.secretRef.name',
      label: 'The hub’s login there',
      help: 'With none, it keeps the one that it has.',
    },
    namespace,
    'login',
  ),
  { path: 'spec.args', label: 'etcd flags there', kind: 'lines', placeholder: 'The same. Otherwise one to a line' },
  { path: 'allowRestarts', label: 'Go ahead although a liveness probe may restart the old members', kind: 'checkbox' },
];

export function moveFields({ metadata, status }: Cluster, draft: Draft, contexts: Contexts): Field[] {
  const canGoLive = status.placement.provider === 'native' && draft.context !== status.placement.context;
  return [
    { ...contextField('context', contexts, metadata.namespace), label: 'To the context' },
    ...(canGoLive ? [{ path: 'mode', label: 'How', options: MODES }] : []),
    ...TARGET_FIELDS,
    ...(canGoLive && draft.mode !== 'Snapshot' ? LIVE_FIELDS : snapshotFields(metadata.namespace)),
  ];
}

export function failoverFields({ metadata, status }: Cluster, _draft: Draft, { data, error }: Contexts): Field[] {
  const others = { data: data?.filter(({ name }) => name !== status.placement.context), error };
  return [
    { ...contextField('context', others, metadata.namespace), label: 'To the context' },
    ...TARGET_FIELDS,
    { path: 'backup', label: 'From the backup', placeholder: 'The latest point of its log or backups' },
  ];
}
