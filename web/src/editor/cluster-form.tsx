import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useContexts, useProviders } from '../api/queries';
import type { Provider } from '../api/types';
import { DELETION_POLICIES } from '../cluster/delete-dialog';
import { contextField, type Contexts } from '../forms/context-field';
import { Fields, FormFailure, type Field } from '../forms/fields';
import { FoldedSection } from '../forms/folded-section';
import { isWithin, valueAt, withValue, type Draft } from '../forms/paths';
import { secretField } from '../forms/secret-field';
import { Loaded } from '../ui/states';
import { optionFields } from './option-fields';
import { spreadField } from './spread-field';

/** Each field is offered only for a provider that honours it. */
const SPEC_FIELDS: Field[] = [
  { path: 'spec.version', label: 'etcd version', required: true, help: 'With its patch level, such as 3.6.18.' },
  {
    path: 'spec.size',
    label: 'Members',
    kind: 'number',
    options: ['1', '3', '5', '7'],
    help: 'Three survive one failure, and five survive two.',
  },
  { path: 'spec.storage.size', label: 'Volume size', placeholder: '8Gi' },
  { path: 'spec.storage.storageClassName', label: 'Storage class', placeholder: 'The context’s default' },
  {
    path: 'spec.tls.enabled',
    label: 'TLS',
    kind: 'boolean',
    options: [
      { value: '', label: 'The provider’s default' },
      { value: 'true', label: 'On' },
      { value: 'false', label: 'Off' },
    ],
  },
  {
    path: 'spec.auth.enabled',
    label: 'etcd’s logins',
    kind: 'boolean',
    options: [
      { value: '', label: 'Leave them as they are' },
      { value: 'true', label: 'On' },
      { value: 'false', label: 'Off' },
    ],
    help: 'Only with these on is a user kept to its keys.',
  },
  {
    path: 'spec.allowMaintenance',
    label: 'Allow maintenance, such as defragmentation',
    kind: 'checkbox',
    help: 'Without this, the hub only watches it and backs it up.',
  },
];

const RARER_FIELDS: Field[] = [
  { path: 'spec.targetNamespace', label: 'Namespace in the context', placeholder: 'The same as in the hub' },
  {
    path: 'spec.expose.type',
    label: 'Service type',
    options: [{ value: '', label: 'The default' }, 'ClusterIP', 'NodePort', 'LoadBalancer'],
  },
  { path: 'spec.expose.serviceName', label: 'Service name', placeholder: 'The cluster’s, and -client' },
  {
    path: 'spec.expose.loadBalancerSourceRanges',
    label: 'Load balancer’s source ranges',
    kind: 'list',
    placeholder: '10.0.0.0/8',
  },
  { path: 'spec.expose.annotations', label: 'Service annotations', kind: 'labels', placeholder: 'key=value' },
  {
    path: 'spec.expose.hostnames',
    label: 'Host names for the certificates',
    kind: 'list',
    placeholder: 'etcd.example',
  },
  { path: 'spec.tls.issuerRef.name', label: 'cert-manager issuer', placeholder: 'None' },
  {
    path: 'spec.tls.issuerRef.kind',
    label: 'Kind of issuer',
    options: [{ value: '', label: 'Issuer' }, 'ClusterIssuer'],
  },
  { path: 'spec.image.repository', label: 'Image', placeholder: 'quay.io/coreos/etcd' },
  { path: 'spec.pod.resources.requests.cpu', label: 'CPU request', placeholder: '50m' },
  { path: 'spec.pod.resources.requests.memory', label: 'Memory request', placeholder: '128Mi' },
  { path: 'spec.pod.priorityClassName', label: 'Priority class' },
  { path: 'spec.pod.nodeSelector', label: 'Node selector', kind: 'labels', placeholder: 'disk=ssd' },
  { path: 'spec.args', label: 'Extra etcd flags', kind: 'lines', placeholder: 'One to a line' },
];

const PEER_FIELDS: Field[] = [
  {
    path: 'spec.peerNetwork.type',
    label: 'Members reach each other by',
    options: [{ value: '', label: 'NodePort, the default' }, 'NodePort', 'LoadBalancer', 'ClusterIP'],
  },
  {
    path: 'spec.peerNetwork.annotations',
    label: 'Annotations of those Services',
    kind: 'labels',
    placeholder: 'key=value',
  },
];

/** A cluster has at most one of these fields. */
const DATA_FIELDS: Field[] = [
  {
    path: 'spec.bootstrap.from.backup',
    label: 'From the backup',
    whole: true,
    help: 'The name of a backup in its namespace. It is read only when the cluster is made.',
  },
  {
    path: 'spec.adopt',
    label: 'Adopt the cluster, or the volumes, that this name has in the context',
    kind: 'checkbox',
  },
  { path: 'spec.bootstrap.empty', label: 'Start empty, although this name had data', kind: 'checkbox' },
];

const LOGIN_FIELD: Field = {
  path: 'spec.auth.secretRef.name',
  label: 'The hub’s login',
  help: 'An etcd user with the root role. With none, the hub makes one when it turns the logins on.',
};

const CA_FIELD: Field = {
  path: 'spec.tls.caSecretRef.name',
  label: 'Your own CA',
  help: 'The hub issues certificates from it.',
};

const PLACEMENT = ['spec.provider', 'spec.context', 'spec.targetNamespace'];

/** Fields that the hub refuses to change once a cluster is declared. Placement may change while it awaits data. */
export function fixedFields(awaitsData: boolean): string[] {
  const always = ['metadata.name', 'metadata.namespace'];
  return awaitsData ? always : [...always, ...PLACEMENT, 'spec.storage.storageClassName', 'spec.tls.enabled'];
}

function honours(provider: Provider | undefined, { path }: Field): boolean {
  return provider?.supports.fields.some((field) => isWithin(path, `spec.${field}`)) ?? false;
}

function connectionFields(draft: Draft, namespace: string, context: Field): Field[] {
  const byPods = valueAt(draft, 'spec.connection.pods') !== undefined;
  const byAddress = valueAt(draft, 'spec.connection.endpoints') !== undefined;
  const options = [{ value: '', label: 'None' }, ...(context.options ?? [])];
  return [
    {
      path: 'spec.connection.endpoints',
      label: 'Endpoints',
      kind: 'list',
      whole: true,
      disabled: byPods && !byAddress,
      placeholder: 'https://etcd-1.example:2379',
      help: 'One is enough. If the hub has no route to them, choose its pods instead.',
    },
    { ...context, required: byPods, options, help: 'Needed to reach pods.' },
    {
      path: 'spec.connection.pods.selector',
      label: 'Pod selector',
      placeholder: 'component=etcd',
      disabled: byAddress && !byPods,
    },
    {
      path: 'spec.connection.pods.namespace',
      label: 'Pods’ namespace',
      placeholder: namespace,
      disabled: byAddress && !byPods,
    },
    {
      path: 'spec.connection.pods.port',
      label: 'Pods’ port',
      kind: 'number',
      placeholder: '2379',
      disabled: byAddress && !byPods,
    },
    secretField({ path: 'spec.connection.secretRef.name', label: 'Certificates or login' }, namespace, 'etcd'),
    { path: 'spec.connection.serverName', label: 'Name to verify', placeholder: 'The advertised host' },
    { path: 'spec.connection.metrics.port', label: 'Metrics port', kind: 'number', placeholder: 'The client port' },
  ];
}

function dataFields(draft: Draft, provider: Provider | undefined): Field[] {
  const isChosen = ({ path }: Field): boolean => Boolean(valueAt(draft, path));
  const offered = DATA_FIELDS.filter((field) => honours(provider, field));
  return offered.map((field) => ({ ...field, disabled: !isChosen(field) && offered.some(isChosen) }));
}

function fieldsFor(
  draft: Draft,
  providers: Provider[],
  contexts: Contexts,
): { main: Field[]; data: Field[]; options: Field[]; rarer: Field[] } {
  const provider = providers.find(({ type }) => type === valueAt(draft, 'spec.provider'));
  const namespace = (valueAt(draft, 'metadata.namespace') as string | undefined) ?? 'default';
  const context = contextField('spec.context', contexts, namespace, provider?.operator && provider.type);
  const creates = provider?.supports.createsClusters ?? true;
  const spread = spreadField(draft, context);
  const isSpread = valueAt(draft, spread.path) !== undefined;
  // The shares say both where the members are and how many.
  const isImplied = ({ path }: Field): boolean => isSpread && (path === 'spec.size' || path === context.path);
  const main: Field[] = [
    { path: 'metadata.name', label: 'Name', required: true },
    { path: 'metadata.namespace', label: 'Namespace', placeholder: 'default' },
    {
      path: 'spec.provider',
      label: 'Provider',
      options: providers.map(({ type }) => type),
      help: provider?.description,
      whole: true,
    },
    ...(creates ? [context] : connectionFields(draft, namespace, context)),
    ...[
      ...SPEC_FIELDS,
      ...((context.options?.length ?? 0) > 1 || isSpread ? [spread] : []),
      ...(isSpread ? PEER_FIELDS : []),
    ].filter((field) => honours(provider, field)),
  ].filter((field) => !isImplied(field));
  const rarer: Field[] = [
    { path: 'metadata.labels', label: 'Labels', kind: 'labels', placeholder: 'tier=gold, team=shop' },
    ...(creates ? [{ path: 'spec.deletionPolicy', label: 'When it is deleted', options: DELETION_POLICIES }] : []),
    ...RARER_FIELDS.filter((field) => honours(provider, field)),
    ...(honours(provider, CA_FIELD) ? [secretField(CA_FIELD, namespace, 'ca')] : []),
    ...(honours(provider, LOGIN_FIELD) ? [secretField(LOGIN_FIELD, namespace, 'login')] : []),
    { path: 'spec.paused', label: 'Paused: change nothing downstream', kind: 'checkbox' },
  ];
  return { main, data: dataFields(draft, provider), options: optionFields(provider?.options), rarer };
}

interface Props {
  draft: Draft;
  /** The paths of the fields that cannot be changed. */
  fixed: string[];
  error: Error | null;
  onChange: (draft: Draft) => void;
}

/** Edits the fields that it shows, and leaves the rest of the manifest as it is. */
export function ClusterForm({ draft, fixed, error, onChange }: Props): ReactNode {
  const contexts = useContexts();
  const providers = useProviders();
  const hasData = DATA_FIELDS.some(({ path }) => valueAt(draft, path) !== undefined);
  const hasOptions = valueAt(draft, 'spec.providerOptions') !== undefined;
  const form = (known: Provider[]): ReactNode => {
    const allOf = (of: Draft): Field[] => Object.values(fieldsFor(of, known, contexts)).flat();
    const { main, data, options, rarer } = fieldsFor(draft, known, contexts);
    // A field that another provider does not offer would be refused, and could no longer be cleared.
    const change = (next: Draft): void => {
      const offered = new Set(allOf(next).map(({ path }) => path));
      const gone = allOf(draft).filter(({ path }) => !offered.has(path));
      // The hub adds the shares up.
      const stale = valueAt(next, 'spec.spread') === undefined ? [] : ['spec.size'];
      onChange(
        [...gone.map(({ path }) => path), ...stale].reduce((kept, path) => withValue(kept, path, undefined), next),
      );
    };
    const group = (fields: Field[]): ReactNode => (
      <Fields
        fields={fields.map((field) => (fixed.includes(field.path) ? { ...field, disabled: true } : field))}
        draft={draft}
        error={error}
        onChange={change}
      />
    );
    return (
      <Stack className="panel-body">
        {group(main)}
        {data.length > 0 && (
          <FoldedSection title="Data to start on" startsOpen={hasData} error={error}>
            {group(data)}
          </FoldedSection>
        )}
        {options.length > 0 && (
          <FoldedSection title="The provider’s options" startsOpen={hasOptions} error={error}>
            {group(options)}
          </FoldedSection>
        )}
        <FoldedSection title="More settings" error={error}>
          {group(rarer)}
        </FoldedSection>
        <FormFailure fields={[...main, ...data, ...options, ...rarer]} error={error} />
      </Stack>
    );
  };
  return <Loaded query={providers}>{form}</Loaded>;
}
