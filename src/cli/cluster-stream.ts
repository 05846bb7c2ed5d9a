import { setTimeout as after } from 'node:timers/promises';
import type { EtcdCluster } from '../api/cluster.js';
import type { Api } from './api.js';
import { clusterTable } from './tables.js';
import type { ListChange, WatchCache } from './watch-cache.js';

export interface ClusterFilter {
  namespace?: string;
  /** Full names, as `-o name` prints them. An empty list matches every cluster. */
  names: string[];
  selector?: string;
  context?: string;
  provider?: string;
  health?: string;
  search?: string;
}

/** The hub sends a comment every five seconds, so a stream that is silent for this long is dead. */
const IDLE_TIMEOUT_MS = 20_000;
/** The stream sends no event when a reading goes stale, so the clusters are listed again this often. */
const RELIST_MS = 30_000;

/** The stream takes no filter but the namespace, so the others are applied here as the list route applies them. */
export async function isWanted(cluster: EtcdCluster, filter: ClusterFilter): Promise<boolean> {
  const { metadata, status } = cluster;
  const { context, provider } = status.placement;
  const searched = [`${metadata.namespace}/${metadata.name}`, context, status.clusterId].filter(Boolean).join(' ');
  return (
    (filter.names.length === 0 || filter.names.includes(clusterTable.nameOf(cluster))) &&
    (!filter.context || filter.context === context) &&
    (!filter.provider || filter.provider === provider) &&
    (!filter.health || filter.health === status.health) &&
    searched.includes(filter.search?.toLowerCase() ?? '') &&
    (!filter.selector || (await import('../api/label-selector.js')).matchesSelector(filter.selector, metadata.labels))
  );
}

/** Ends without an error even if the stream breaks off. */
export async function* messagesOf(chunks: AsyncIterable<string>): AsyncGenerator<ListChange<EtcdCluster>> {
  const { createParser } = await import('eventsource-parser');
  const messages: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => messages.push(data) });
  const reader = chunks[Symbol.asyncIterator]();
  for (let chunk; (chunk = await reader.next().catch(() => undefined)) && !chunk.done;) {
    parser.feed(chunk.value);
    for (const data of messages.splice(0)) yield JSON.parse(data) as ListChange<EtcdCluster>;
  }
}

async function changesFrom(
  { type, object }: ListChange<EtcdCluster>,
  filter: ClusterFilter,
  known: WatchCache<EtcdCluster>,
): Promise<ListChange<EtcdCluster>[]> {
  const name = clusterTable.nameOf(object);
  if (type === 'DELETED') return known.remove(name, 'deleted');
  return (await isWanted(object, filter)) ? known.put(object) : known.remove(name, 'no longer matches', object);
}

/** The stream has no initial state. It is opened before the list is read, so that no change is missed. */
export async function* followClusters(
  api: Api,
  filter: ClusterFilter,
  read: () => Promise<EtcdCluster[]>,
  known: WatchCache<EtcdCluster>,
  relistMs = RELIST_MS,
): AsyncIterable<ListChange<EtcdCluster>[]> {
  const stream = await api.open('/watch', { namespace: filter.namespace }, IDLE_TIMEOUT_MS);
  try {
    const messages = messagesOf(stream.setEncoding('utf8'));
    for (let next = messages.next(); ;) {
      yield known.replaceAll(await read());
      const due = after(relistMs, undefined, { ref: false });
      for (let message; (message = await Promise.race([due, next])); next = messages.next()) {
        if (message.done) return;
        yield await changesFrom(message.value, filter, known);
      }
    }
  } finally {
    stream.destroy();
  }
}
