import type { z } from 'zod';
import type { providerSchema } from '../http/api-docs.js';
import type { EtcdClusterSet } from '../resources/cluster-set.js';
import type { ClusterEvent, MemberStatus, PeerStatus } from '../resources/cluster-status.js';
import type { EtcdCluster } from '../resources/cluster.js';
import type { Context } from '../resources/context.js';
import type { Discovered } from '../resources/discovery.js';
import type { Secret } from '../resources/secret.js';
import { formatBytes } from '../support/words.js';
import { ago, formatAge, formatTable } from './output.js';

type Columns<Item> = Record<string, (item: Item) => string | number | undefined>;

export function tableOf<Item>(columns: Columns<Item>): (items: Item[]) => string {
  const cellsOf = (item: Item): (string | number | undefined)[] => Object.values(columns).map((cell) => cell(item));
  return (items) => formatTable([Object.keys(columns), ...items.map(cellsOf)]);
}

function joined(items: string[] | null): string | undefined {
  return items?.join(',') || undefined;
}

export function sizeOf(bytes: number | undefined): string | undefined {
  return bytes === undefined ? undefined : formatBytes(bytes);
}

export const clusterTable = tableOf<EtcdCluster>({
  NAMESPACE: ({ metadata }) => metadata.namespace,
  NAME: ({ metadata }) => metadata.name,
  PROVIDER: ({ status }) => status.placement.provider,
  CONTEXT: ({ status }) => status.placement.context,
  VERSION: ({ status }) => joined([...new Set(status.members.flatMap(({ version }) => version ?? []))]),
  MEMBERS: ({ status }) => status.memberSummary,
  PHASE: ({ status }) => status.phase,
  HEALTH: ({ status }) => status.health,
  'BACKED UP': ({ status }) => ago(status.lastBackup?.time),
  POLLED: ({ status }) => ago(status.observedAt),
});

export const memberTable = tableOf<MemberStatus>({
  MEMBER: ({ name }) => name || undefined,
  ID: ({ id }) => id,
  ROLE: ({ role }) => role,
  VERSION: ({ version }) => version,
  'DB SIZE': ({ dbSizeBytes }) => sizeOf(dbSizeBytes),
  'RAFT INDEX': ({ raftIndex }) => raftIndex,
  LATENCY: ({ latencyMs }) => (latencyMs === undefined ? undefined : `${latencyMs} ms`),
  STATE: ({ error, alarms }) => error ?? (alarms.length > 0 ? `alarm ${alarms.join(', ')}` : 'healthy'),
});

export const peerTable = tableOf<PeerStatus>({
  "OPERATOR'S PEER": ({ name, deleting }) => (deleting ? `${name} (leaving)` : name),
  'TO RUN': ({ version }) => version,
  'LAST SEEN RUNNING': ({ runningVersion }) => runningVersion,
});

export const setTable = tableOf<EtcdClusterSet>({
  NAMESPACE: ({ metadata }) => metadata.namespace,
  NAME: ({ metadata }) => metadata.name,
  PROVIDER: ({ spec }) => spec.template.spec.provider,
  READY: ({ status: { counts } }) => `${counts.ready}/${counts.selected}`,
  UPDATED: ({ status: { counts } }) => `${counts.updated}/${counts.selected}`,
  UNSELECTED: ({ status }) => status.counts.unselected,
  ROLLOUT: ({ metadata, status }) => (metadata.deletionTimestamp ? 'Deleting' : status.rollout.phase),
});

export const setMemberTable = tableOf<EtcdClusterSet['status']['clusters'][number]>({
  CONTEXT: ({ context }) => context,
  CLUSTER: ({ name }) => name,
  STATE: ({ state }) => state,
  MESSAGE: ({ message }) => message,
});

export const discoveryTable = tableOf<Discovered>({
  NAMESPACE: ({ namespace }) => namespace,
  NAME: ({ name }) => name,
  FOUND: ({ source }) => source,
  PROVIDER: ({ provider }) => provider,
  'IN THE HUB': ({ knownAs, manifest }) =>
    knownAs ? `as ${knownAs}` : `no${manifest ? '' : ', and cannot be declared'}`,
});

export const secretTable = tableOf<Secret>({
  NAMESPACE: ({ metadata }) => metadata.namespace,
  NAME: ({ metadata }) => metadata.name,
  KEYS: ({ keys }) => joined(keys),
  AGE: ({ metadata }) => formatAge(metadata.creationTimestamp),
});

export const contextTable = tableOf<Context>({
  NAME: ({ name }) => name,
  SERVER: ({ server }) => server,
  KUBERNETES: ({ status }) => status.kubernetesVersion,
  OPERATORS: ({ status }) => joined(status.operators),
  LABELS: ({ labels }) => joined(Object.entries(labels).map((label) => label.join('='))),
  STATE: ({ status }) => {
    if (!status.reachable) return `not reachable: ${status.message}`;
    return status.failingWatches.length > 0 ? `reachable, but cannot watch ${status.failingWatches[0]}` : 'reachable';
  },
});

export const providerTable = tableOf<z.output<typeof providerSchema>>({
  TYPE: ({ type }) => type,
  OPERATOR: ({ operator }) => operator,
  DESCRIPTION: ({ description }) => description,
});

export const eventTable = tableOf<ClusterEvent>({
  WHEN: ({ time }) => ago(time),
  TYPE: ({ type }) => type,
  REASON: ({ reason }) => reason,
  MESSAGE: ({ message }) => message,
});
