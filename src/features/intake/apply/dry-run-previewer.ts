import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { AppliedItem } from '../../../api/apply-result.js';
import { hasUnusedGrant } from '../../../core/access/etcd-claim.store.js';
import type { Unstored } from '../../../core/access/etcd-session-pool.js';
import { Previewer, unknownOutcome } from '../../../core/engine/previewer.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { SecretsService } from '../../../core/inventory/secrets/secrets.service.js';
import { SetsService } from '../../sets/index.js';

/** Each preview takes a dozen calls to the cluster's context, and its objects fill the reply. */
const MAX_PREVIEWED = 200;
const PAST_LIMIT = `A dry run looks at no more than ${MAX_PREVIEWED} clusters`;

/** One cluster that a dry run concerns. */
export interface DryRunCluster {
  item: AppliedItem;
  name: string;
  changed: boolean;
  refusal?: string;
  /** The row as it would be stored, or `null` if there is none. `undefined` if refused or past `MAX_PREVIEWED`. */
  record?: ClusterRecord | null;
  dialWith?: Unstored;
}

/** Adds to a dry run's result what would change downstream. */
@Injectable()
export class DryRunPreviewer {
  constructor(
    private readonly store: ClusterStore,
    private readonly sets: SetsService,
    private readonly secrets: SecretsService,
    private readonly previewer: Previewer,
  ) {}

  /** Runs in the dry run's transaction, after its writes. */
  async collect(manager: EntityManager, items: AppliedItem[]): Promise<DryRunCluster[]> {
    const clusters: DryRunCluster[] = [];
    for (const item of items) {
      if (item.kind === 'EtcdCluster') clusters.push({ item, name: item.name, changed: item.action !== 'unchanged' });
      if (item.kind === 'EtcdClusterSet')
        for (const cluster of await this.sets.rehearse(manager, item)) clusters.push({ item, ...cluster });
    }
    const changedFirst = clusters
      .filter(({ refusal }) => !refusal)
      .sort((a, b) => Number(b.changed) - Number(a.changed));
    for (const cluster of changedFirst.slice(0, MAX_PREVIEWED)) {
      cluster.record = await this.store.find({ namespace: cluster.item.namespace, name: cluster.name }, manager);
      cluster.dialWith = await this.unstoredOf(manager, cluster, items);
    }
    return clusters;
  }

  /** Runs once the transaction has been rolled back, since it calls the contexts. */
  async attachPreviews(clusters: DryRunCluster[]): Promise<void> {
    const previews = await this.previewer.previewAll(
      clusters.flatMap(({ record, dialWith }) => (record ? { record, dialWith } : [])),
    );
    for (const { item, name, changed, refusal, record } of clusters) {
      const refused = changed ? { cluster: name, objects: [], note: refusal } : undefined;
      const pastLimit = { cluster: name, ...unknownOutcome(PAST_LIMIT) };
      const skipped = refusal ? refused : record === undefined || changed ? pastLimit : undefined;
      const preview = record ? previews.shift() : skipped;
      if (preview && (preview.objects.length > 0 || preview.note)) (item.downstream ??= []).push(preview);
    }
  }

  /** An import is dialled if it or its Secret would change. What that needs is read before the transaction is rolled back. */
  private async unstoredOf(
    manager: EntityManager,
    { record, changed }: DryRunCluster,
    items: AppliedItem[],
  ): Promise<Unstored | undefined> {
    if (!record?.spec.connection) return undefined;
    const { namespace, spec } = record;
    const name = spec.connection?.secretRef?.name ?? '';
    const hasNewSecret = items.some(
      (item) =>
        item.kind === 'Secret' && item.namespace === namespace && item.name === name && item.action !== 'unchanged',
    );
    if (!changed && !hasNewSecret) return undefined;
    const secrets = new Map(hasNewSecret ? [[name, await this.secrets.readValues({ namespace, name }, manager)]] : []);
    return { secrets, isGranted: await hasUnusedGrant(manager, [record.uid, record.setUid ?? record.uid], spec) };
  }
}
