import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import type { Discovery, DiscoveryItem } from '../../../api/discovery.js';
import { matchesSelector } from '../../../api/label-selector.js';
import { parseManifestOf } from '../../../api/manifest.js';
import { API_VERSION, hasLabels, qualifiedName } from '../../../api/metadata.js';
import { HUB_NAMESPACE_LABEL, OWNER_LABEL } from '../../../clients/kube/owned-objects.js';
import { ContextConnectionPool } from '../../../core/access/context-connection-pool.js';
import type { DiscoveredCluster } from '../../../core/contract/existing.js';
import { ProviderRegistry } from '../../../core/contract/provider-registry.js';
import type { ClusterProvider } from '../../../core/contract/provider.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClustersService } from '../../../core/inventory/clusters/clusters.service.js';
import { ContextStore } from '../../../core/inventory/contexts/context.store.js';
import { ContextsService } from '../../../core/inventory/contexts/contexts.service.js';
import { messageOf, Refusal } from '../../../lib/errors.js';
import { isEmpty, type JsonObject } from '../../../lib/json.js';
import { withDeadline } from '../../../lib/time.js';

export interface DiscoveryQuery {
  targetNamespace?: string;
  namespace?: string;
}

interface Search extends DiscoveryQuery {
  context: string;
  /** This hub's clusters in the context, under any of its names. */
  known: ClusterRecord[];
  /** The qualified names that the hub's clusters have, or that this search has already proposed. */
  taken: Set<string>;
  /** By namespace: the discovered clusters that the hub knows, or that have been given a manifest. */
  accountedFor: Map<string, DiscoveredCluster[]>;
}

const TIMEOUT_MS = 100_000;

/** A record that is only waiting to adopt the cluster does not count: the user may still need its manifest. */
function isRecordOf({ uid, spec }: ClusterRecord, discovered: DiscoveredCluster, creates: boolean): boolean {
  const { namespace, labels, podLabels } = discovered;
  const pods = spec.connection?.pods;
  if (creates) return labels?.[OWNER_LABEL] === uid;
  return pods?.namespace === namespace && podLabels !== undefined && matchesSelector(pods.selector, podLabels);
}

/** Asks each provider which etcd clusters a context already has. It changes nothing, there or in the hub. */
@Injectable()
export class ClusterDiscoveryService {
  constructor(
    private readonly contexts: ContextsService,
    private readonly connections: ContextConnectionPool,
    private readonly providers: ProviderRegistry,
    private readonly contextStore: ContextStore,
    private readonly clusters: ClustersService,
  ) {}

  async discover(context: string, query: DiscoveryQuery): Promise<Discovery> {
    await this.contexts.get(context);
    const { client: kube } = await this.connections.require(context);
    const known = await this.clusters.store.all({ context: In(await this.contextStore.aliasesOf(context)) });
    const taken = new Set((await this.clusters.store.keys()).map(qualifiedName));
    const accountedFor: Search['accountedFor'] = new Map();
    const search = { ...query, context, known, taken, accountedFor };
    const discovery: Discovery = { context, items: [], problems: [] };
    const endsAt = Date.now() + TIMEOUT_MS;
    // Watching pods is the last resort, for the clusters that no other provider can adopt.
    const providers = this.providers
      .all()
      .sort((a, b) => Number(b.supports.createsClusters) - Number(a.supports.createsClusters));
    for (const provider of providers) {
      const found = await withDeadline(Math.max(1, endsAt - Date.now()), undefined, async (signal) =>
        provider.discover?.({
          kube,
          signal,
          contextName: context,
          namespace: query.targetNamespace,
          isAccountedFor: ({ metadata: { namespace = '', labels = {} } }) =>
            accountedFor.get(namespace)?.some(({ podLabels }) => podLabels && hasLabels(labels, podLabels)) ?? false,
        }),
      ).catch((error: unknown) => void discovery.problems.push(`${provider.type}: ${messageOf(error)}`));
      for (const discovered of found ?? []) {
        const item = this.describe(search, provider, discovered);
        discovery.items.push(item);
        if (!item.knownAs && !item.manifest) continue;
        if (!accountedFor.get(discovered.namespace)?.push(discovered))
          accountedFor.set(discovered.namespace, [discovered]);
      }
    }
    return discovery;
  }

  private describe(search: Search, provider: ClusterProvider, discovered: DiscoveredCluster): DiscoveryItem {
    const { source, namespace, name, labels, notes, declaration } = discovered;
    const item = { source, namespace, name, provider: provider.type, notes };
    const creates = provider.supports.createsClusters;
    const record = search.known.find((one) => isRecordOf(one, discovered, creates));
    if (record) return { ...item, notes: [], knownAs: qualifiedName(record) };
    if (!declaration) return item;

    if (creates && search.accountedFor.get(namespace)?.some((other) => other.name === name)) {
      const note = 'Another cluster in its namespace has the same name, and only one of them can be adopted.';
      return { ...item, notes: [note] };
    }
    const manifest = this.manifestFor(search, discovered, creates);
    try {
      this.clusters.admit(parseManifestOf('EtcdCluster', manifest), null);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { ...item, notes: [...notes, `The hub would refuse it: ${error.message}`] };
    }
    const formerHub = labels?.[OWNER_LABEL]
      ? ['A hub has had this cluster. Adopt it only if that hub is gone, or has let it go.']
      : [];
    return { ...item, notes: [...formerHub, ...notes], manifest };
  }

  private manifestFor(search: Search, discovered: DiscoveredCluster, creates: boolean): JsonObject {
    const { namespace: place, name, labels, declaration } = discovered;
    const { context, known, taken } = search;
    const waiting = creates
      ? known.find((record) => record.targetNamespace === place && record.name === name)
      : undefined;
    const preferred = search.namespace ?? labels?.[HUB_NAMESPACE_LABEL] ?? place;
    // Objects are named after the cluster, so the name must stay. If the name is taken, the namespace changes.
    const free = [preferred, `${place}-${context}`].find((namespace) => !taken.has(qualifiedName({ namespace, name })));
    const namespace = waiting?.namespace ?? free ?? preferred;
    taken.add(qualifiedName({ namespace, name }));
    const { provider, ...rest } = declaration?.spec ?? {};
    const targetNamespace = creates && namespace !== place ? place : undefined;
    const annotations = isEmpty(declaration?.annotations) ? undefined : declaration?.annotations;
    const spec = { provider, context: waiting?.context ?? context, targetNamespace, ...rest };
    return { apiVersion: API_VERSION, kind: 'EtcdCluster', metadata: { name, namespace, annotations }, spec };
  }
}
