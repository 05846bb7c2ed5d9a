import type { Delivery, EtcdUser, UserSpec } from '../api/user.js';
import { listOf } from '../lib/words.js';
import { conditionOf } from './conditions.js';
import { tabulate, type Table } from './listing.js';
import { idOf } from './object-ref.js';
import { ago, toTheSecond } from './output.js';
import { formatTable, type Cell } from './table-layout.js';
import { objectTable } from './tables.js';
import { joinText, tinted, type Text } from './text.js';

function accessOf({ root, permissions = [] }: UserSpec, most?: number): string {
  return root
    ? 'root'
    : listOf(
        permissions.map(({ prefix, access }) => `${access} ${prefix || 'every key'}`),
        most,
      );
}

function stateOf({ metadata, status }: EtcdUser): Cell {
  const ready = conditionOf(status, 'Ready');
  if (metadata.deletionTimestamp) return tinted('Deleting');
  if (ready?.status !== 'True') return tinted('warning', ready?.reason);
  return conditionOf(status, 'Enforced')?.status === 'True'
    ? tinted('Ready')
    : tinted('warning', 'Ready (not enforced)');
}

export const userTable = objectTable<EtcdUser>('users', {
  CLUSTER: ({ spec }) => spec.cluster,
  LOGIN: ({ status }) => status.login,
  ACCESS: ({ spec }) => accessOf(spec, 2),
  SECRETS: ({ status: { deliveries } }) =>
    deliveries.length > 0
      ? `${deliveries.filter(({ delivered }) => delivered).length}/${deliveries.length}`
      : undefined,
  STATE: stateOf,
  USERNAME: { wide: ({ status }) => status.username },
  CREDENTIALS: { wide: ({ status }) => ago(status.credentialsTime) },
});

const deliveryTable: Table<Delivery> = {
  columns: {
    CONTEXT: ({ context }) => context,
    SECRET: ({ namespace, secretName }) => `${namespace}/${secretName}`,
    FORMAT: ({ format }) => format,
    DELIVERED: ({ delivered }) => (delivered ? 'yes' : tinted('warning', 'no')),
    MESSAGE: ({ message }) => message,
  },
};

export function describeUser({ metadata, spec, status }: EtcdUser): Text {
  const ready = conditionOf(status, 'Ready');
  const facts = [
    ['Cluster:', spec.cluster],
    ['Name in etcd:', status.username],
    ['Login:', status.login],
    ['Access:', accessOf(spec, Infinity)],
    ['Endpoints:', status.endpoints.join(', ')],
    ['Credentials made:', ago(status.credentialsTime)],
    ['Certificate expires:', toTheSecond(status.certificateExpiryTime)],
    ...(status.formerLogins ?? []).map(({ username, until }) => [
      'Former login:',
      `${username}, until ${toTheSecond(until)}`,
    ]),
  ];
  const state = ready?.status === 'True' ? tinted('Ready') : tinted('NotReady', 'not Ready');
  const sections = [
    [`${idOf(metadata)} is `, state, `: ${ready?.message}`],
    formatTable(facts.filter(([, value]) => value)),
    status.deliveries.length > 0 ? tabulate(deliveryTable, status.deliveries) : '',
  ];
  return joinText(sections.filter(Boolean), '\n\n');
}
