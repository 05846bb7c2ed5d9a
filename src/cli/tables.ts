import type { EtcdClusterSet } from '../api/cluster-set.js';
import type { ClusterEvent, MemberStatus, PeerStatus } from '../api/cluster-status.js';
import type { EtcdCluster } from '../api/cluster.js';
import type { Context } from '../api/context.js';
import type { DiscoveryItem } from '../api/discovery.js';
import type { FleetEvent } from '../api/fleet-event.js';
import { KINDS } from '../api/kinds.js';
import type { Labels, ObjectName } from '../api/metadata.js';
import type { ProviderInfo } from '../api/provider.js';
import type { Secret } from '../api/secret.js';
import type { SpreadStatus } from '../api/spread.js';
import { formatBytes } from '../lib/words.js';
import { contextsOf } from './contexts-of.js';
import type { NamedTable, Table } from './listing.js';
import { describeObjectRef, fullNameOf, type ObjectRef } from './object-ref.js';
import { ago, formatAge } from './output.js';
import { tinted } from './text.js';

export function joined(items: string[] | null): string | undefined {
  return items?.join(',') || undefined;
}

function labelsOf(labels: Labels = {}): string | undefined {
  return joined(Object.entries(labels).map((label) => label.join('=')));
}

export function sizeOf(bytes: number | undefined): string | undefined {
  return bytes === undefined ? undefined : formatBytes(bytes);
}

/** Adds the columns that every namespaced kind has. */
export function objectTable<Item extends { metadata: ObjectName & { labels?: Labels } }>(
  plural: ObjectRef['plural'],
  columns: Table<Item>['columns'],
): NamedTable<Item> {
  return {
    nameOf: ({ metadata }) => fullNameOf(plural, metadata),
    columns: {
      NAMESPACE: ({ metadata }) => metadata.namespace,
      NAME: ({ metadata }) => metadata.name,
      ...columns,
      LABELS: { wide: ({ metadata }) => labelsOf(metadata.labels) },
    },
  };
}

function largestDatabaseOf({ status }: EtcdCluster): string | undefined {
  const sizes = status.members.flatMap(({ dbSizeBytes }) => dbSizeBytes ?? []);
  return sizes.length > 0 ? formatBytes(Math.max(...sizes)) : undefined;
}

export const clusterTable = objectTable<EtcdCluster>('clusters', {
  PROVIDER: ({ status }) => status.placement.provider,
  CONTEXT: ({ status }) => joined(contextsOf(status.placement)),
  VERSION: ({ status }) => joined([...new Set(status.members.flatMap(({ version }) => version ?? []))]),
  MEMBERS: ({ status }) => status.memberSummary,
  PHASE: ({ status }) => tinted(status.phase),
  HEALTH: ({ status }) => tinted(status.health),
  'BACKED UP': ({ status }) => ago(status.lastBackup?.time),
  POLLED: ({ status }) => ago(status.observedAt),
  SURVIVES: { wide: ({ status }) => status.faultTolerance },
  LEADER: { wide: ({ status }) => status.members.find(({ role }) => role === 'Leader')?.name },
  'DB SIZE': { wide: largestDatabaseOf },
  OPERATION: { wide: ({ status }) => status.operation?.type },
  'CLUSTER ID': { wide: ({ status }) => status.clusterId },
  ENDPOINTS: { wide: ({ status }) => joined(status.endpoints) },
  AGE: { wide: ({ metadata }) => formatAge(metadata.creationTimestamp) },
});

export const memberTable: Table<MemberStatus> = {
  columns: {
    MEMBER: ({ name }) => name || undefined,
    ID: ({ id }) => id,
    ROLE: ({ role }) => role,
    VERSION: ({ version }) => version,
    'DB SIZE': ({ dbSizeBytes }) => sizeOf(dbSizeBytes),
    'IN USE': { wide: ({ dbSizeInUseBytes }) => sizeOf(dbSizeInUseBytes) },
    REVISION: { wide: ({ revision }) => revision },
    'RAFT TERM': { wide: ({ raftTerm }) => raftTerm },
    'RAFT INDEX': ({ raftIndex }) => raftIndex,
    LATENCY: ({ latencyMs }) => (latencyMs === undefined ? undefined : `${latencyMs} ms`),
    'CLIENT URLS': { wide: ({ clientURLs }) => joined(clientURLs) },
    'PEER URLS': { wide: ({ peerURLs }) => joined(peerURLs) },
    STATE: ({ error, alarms }) => {
      const trouble = error ?? (alarms.length > 0 ? `alarm ${alarms.join(', ')}` : undefined);
      return trouble === undefined ? tinted('healthy') : tinted('critical', trouble);
    },
  },
};

export const spreadTable: Table<SpreadStatus['contexts'][number] & { members: MemberStatus[] }> = {
  columns: {
    CONTEXT: ({ context }) => context,
    HEALTHY: ({ healthy, size }) => `${healthy}/${size}`,
    MEMBERS: ({ members }) => joined(members.map(({ name }) => name)),
    ENDPOINTS: ({ endpoints }) => joined(endpoints),
  },
};

export const peerTable: Table<PeerStatus> = {
  columns: {
    "OPERATOR'S PEER": ({ name, deleting }) => (deleting ? `${name} (leaving)` : name),
    'TO RUN': ({ version }) => version,
    'LAST SEEN RUNNING': ({ runningVersion }) => runningVersion,
  },
};

export const setTable = objectTable<EtcdClusterSet>('clustersets', {
  PROVIDER: ({ spec }) => spec.template.spec.provider,
  READY: ({ status: { counts } }) => `${counts.ready}/${counts.selected}`,
  UPDATED: ({ status: { counts } }) => `${counts.updated}/${counts.selected}`,
  UNSELECTED: ({ status }) => status.counts.unselected,
  ROLLOUT: ({ metadata, status }) => tinted(metadata.deletionTimestamp ? 'Deleting' : status.rollout.phase),
  SELECTOR: { wide: ({ spec }) => labelsOf(spec.contextSelector.matchLabels) },
  CONTEXTS: { wide: ({ status }) => joined(status.clusters.map(({ context }) => context)) },
  AGE: { wide: ({ metadata }) => formatAge(metadata.creationTimestamp) },
});

export const setMemberTable: Table<EtcdClusterSet['status']['clusters'][number]> = {
  columns: {
    CONTEXT: ({ context }) => context,
    CLUSTER: ({ name }) => name,
    STATE: ({ state }) => tinted(state),
    MESSAGE: ({ message }) => message,
  },
};

export const discoveryTable: Table<DiscoveryItem> = {
  columns: {
    NAMESPACE: ({ namespace }) => namespace,
    NAME: ({ name }) => name,
    FOUND: ({ source }) => source,
    PROVIDER: ({ provider }) => provider,
    'IN THE HUB': ({ knownAs, manifest }) =>
      knownAs ? `as ${knownAs}` : `no${manifest ? '' : ', and cannot be declared'}`,
  },
};

export const secretTable = objectTable<Secret>('secrets', {
  KEYS: ({ keys }) => joined(keys),
  AGE: ({ metadata }) => formatAge(metadata.creationTimestamp),
  TYPE: { wide: ({ type }) => type },
});

export const contextTable: NamedTable<Context> = {
  nameOf: ({ name }) => name,
  columns: {
    NAME: ({ name }) => name,
    SERVER: ({ server }) => server,
    KUBERNETES: ({ status }) => status.kubernetesVersion,
    OPERATORS: ({ status }) => joined(status.operators),
    NAMESPACES: { wide: ({ allowedNamespaces }) => (allowedNamespaces ? joined(allowedNamespaces) : '(all)') },
    'MANAGED BY': { wide: ({ managedBy }) => managedBy },
    AGE: { wide: ({ creationTimestamp }) => formatAge(creationTimestamp) },
    LABELS: ({ labels }) => labelsOf(labels),
    STATE: ({ status: { reachable, message, failingWatches } }) => {
      if (!reachable) return tinted('unreachable', `not reachable: ${message}`);
      const [failing] = failingWatches;
      return failing ? tinted('warning', `reachable, but cannot watch ${failing}`) : tinted('reachable');
    },
  },
};

export const providerTable: NamedTable<ProviderInfo> = {
  nameOf: ({ type }) => type,
  columns: {
    TYPE: ({ type }) => type,
    OPERATOR: ({ operator }) => operator,
    CREATES: { wide: ({ supports }) => (supports.createsClusters ? 'yes' : 'no') },
    RESTORES: { wide: ({ supports }) => (supports.restores ? 'yes' : 'no') },
    OPERATIONS: { wide: ({ supports }) => joined(supports.operations) },
    OPTIONS: { wide: ({ options }) => joined(Object.keys(options?.properties ?? {})) },
    DESCRIPTION: ({ description }) => description,
  },
};

const EVENT_COLUMNS: Table<ClusterEvent>['columns'] = {
  WHEN: ({ time }) => ago(time),
  TIME: { wide: ({ time }) => time },
  TYPE: ({ type }) => tinted(type),
  REASON: ({ reason }) => reason,
};

export const eventTable: Table<ClusterEvent> = { columns: { ...EVENT_COLUMNS, MESSAGE: ({ message }) => message } };

export const fleetEventTable: Table<FleetEvent> = {
  columns: {
    ...EVENT_COLUMNS,
    OBJECT: ({ kind, namespace, name }) => describeObjectRef({ plural: KINDS[kind].plural, namespace, name }),
    MESSAGE: ({ message }) => message,
  },
};
