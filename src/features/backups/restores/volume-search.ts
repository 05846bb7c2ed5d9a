import { Injectable } from '@nestjs/common';
import type { KubeClient } from '../../../clients/kube/client.js';
import { listKeptVolumes } from '../../../clients/kube/kept-volumes.js';
import { VOLUME, type Volume } from '../../../clients/kube/objects.js';
import { CLUSTER_LABEL, HUB_NAMESPACE_LABEL } from '../../../clients/kube/owned-objects.js';
import { ContextConnectionPool } from '../../../core/access/context-connection-pool.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ContextsService } from '../../../core/inventory/contexts/contexts.service.js';
import { withDeadline } from '../../../lib/time.js';

const LOOKUP_TIMEOUT_MS = 5000;
/** The volumes sought are older than this hub's database, so one list serves a whole fleet that is being created. */
const LIST_LIFETIME_MS = 60_000;
/** A failed list proves nothing, so it is soon tried again. */
const FAILURE_LIFETIME_MS = 2000;

/** The names of volumes, by hub namespace, cluster name and target namespace. */
type VolumeIndex = Map<string, string[]>;

/** Looks in every context for the volumes of a cluster that the database does not know. */
@Injectable()
export class VolumeSearch {
  private readonly indexes = new Map<string, Promise<VolumeIndex>>();

  constructor(
    private readonly contexts: ContextsService,
    private readonly connections: ContextConnectionPool,
  ) {}

  /** A context that does not answer is skipped, or one outage would stop every creation. */
  async contextHolding({ namespace, name, targetNamespace }: ClusterRecord): Promise<string | undefined> {
    const open = await this.contexts.openTo(namespace);
    const key = [namespace, name, targetNamespace].join('/');
    const holds = await Promise.all(open.map((context) => this.holds(context.name, key).catch(() => false)));
    return open.find((_context, index) => holds[index])?.name;
  }

  private async holds(context: string, key: string): Promise<boolean> {
    const { client } = await this.connections.get(context);
    let index = this.indexes.get(context);
    if (!index) {
      index = withDeadline(LOOKUP_TIMEOUT_MS, undefined, (signal) => indexOf(client, signal));
      this.indexes.set(context, index);
      const forgetIn = (ms: number): unknown => setTimeout(() => this.indexes.delete(context), ms).unref();
      index.then(
        () => forgetIn(LIST_LIFETIME_MS),
        () => forgetIn(FAILURE_LIFETIME_MS),
      );
    }
    const names = (await index).get(key) ?? [];
    const volumes = await Promise.all(
      names.map((name) => client.get(VOLUME, { name }, { timeoutMs: LOOKUP_TIMEOUT_MS })),
    );
    return volumes.some(holdsData);
  }
}

function holdsData(volume: Volume | undefined): boolean {
  const isKept = volume?.status?.phase === 'Bound' || volume?.spec?.persistentVolumeReclaimPolicy === 'Retain';
  return isKept && !volume.metadata.deletionTimestamp;
}

async function indexOf(client: KubeClient, signal: AbortSignal): Promise<VolumeIndex> {
  const index: VolumeIndex = new Map();
  for (const { metadata, spec } of await listKeptVolumes(client, {}, signal)) {
    const { name, labels = {} } = metadata;
    const key = [labels[HUB_NAMESPACE_LABEL], labels[CLUSTER_LABEL], spec?.claimRef?.namespace].join('/');
    index.set(key, [...(index.get(key) ?? []), name]);
  }
  return index;
}
