import type { Cluster } from '../api/types';
import { contextField, type Contexts } from '../forms/context-field';
import type { Field } from '../forms/fields';
import type { Draft } from '../forms/paths';

const MODES = [
  { value: '', label: 'Live, while it takes writes' },
  { value: 'Snapshot', label: 'By snapshot, with writes stopped' },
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

const SNAPSHOT_FIELDS: Field[] = [
  { path: 'spec.version', label: 'Version there', placeholder: 'The same' },
  { path: 'writeStopLimit', label: 'Stop writes for at most', placeholder: '15m' },
];

export function moveFields({ metadata, status }: Cluster, draft: Draft, contexts: Contexts): Field[] {
  const canGoLive = status.placement.provider === 'native' && draft.context !== status.placement.context;
  return [
    { ...contextField('context', contexts, metadata.namespace), label: 'To the context' },
    ...(canGoLive ? [{ path: 'mode', label: 'How', options: MODES }] : []),
    { path: 'spec.targetNamespace', label: 'Namespace there', placeholder: 'The same' },
    { path: 'spec.storage.storageClassName', label: 'Storage class there', placeholder: 'The same' },
    {
      path: 'spec.expose.type',
      label: 'Applications reach it by',
      options: [{ value: '', label: 'The same' }, 'ClusterIP', 'NodePort', 'LoadBalancer'],
    },
    ...(canGoLive && draft.mode !== 'Snapshot' ? LIVE_FIELDS : SNAPSHOT_FIELDS),
  ];
}
