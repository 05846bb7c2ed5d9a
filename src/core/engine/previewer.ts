import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { Preview } from '../../api/apply-result.js';
import { formerClaimOf, isUnclaimed } from '../../clients/kube/kept-volumes.js';
import { objectChange } from '../../clients/kube/object-changes.js';
import { resourceName } from '../../clients/kube/objects.js';
import { messageOf } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { EtcdSessionPool, type Unstored } from '../access/etcd-session-pool.js';
import { ProviderScopeFactory } from '../access/provider-scope-factory.js';
import { done } from '../contract/hook-result.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { ClusterProvider, ClusterScope } from '../contract/provider.js';
import { hasBegun, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterHolds } from '../inventory/clusters/holds.js';
import { outcomeOfDeletion, pauseHoldsDeletion } from '../inventory/clusters/pending-deletion.js';
import { formerClusterVolumes } from './volumes/reclaiming.js';

type Outcome = Pick<Preview, 'objects' | 'note' | 'deletion' | 'incomplete' | 'health'>;

export interface PreviewedCluster {
  /** As it would be stored. */
  record: ClusterRecord;
  /** Set for an import that is to be dialled. */
  dialWith?: Unstored;
}

export function unknownOutcome(note: string): Outcome {
  return { objects: [], note, incomplete: true };
}

const AT_ONCE = 8;
const EACH_MS = 15_000;
/** The deadline for all previews together, well within a client's timeout. */
const ALL_MS = 60_000;

/** Works out what the engine would do downstream, by reads and Kubernetes' own dry runs. It stores nothing. */
@Injectable()
export class Previewer {
  constructor(
    private readonly providers: ProviderRegistry,
    private readonly scopes: ProviderScopeFactory,
    private readonly sessions: EtcdSessionPool,
    private readonly holds: ClusterHolds,
  ) {}

  /** Never rejects: what cannot be worked out gets a note. */
  previewAll(clusters: PreviewedCluster[]): Promise<Preview[]> {
    const endsAt = Date.now() + ALL_MS;
    return pLimit(AT_ONCE).map(clusters, async ({ record, dialWith }) => {
      const late = unknownOutcome('There was no time left to work this out. Try fewer clusters at once');
      const outcome = Date.now() < endsAt ? await this.preview(record, dialWith) : late;
      return { cluster: record.name, context: record.context ?? undefined, ...outcome };
    });
  }

  private async dial(record: ClusterRecord, unstored: Unstored): Promise<Outcome> {
    const { health, message, clusterId } = await this.sessions.rehearse(record, unstored);
    const found = clusterId ? `Reached the etcd ${clusterId}, which is ${health}` : 'Cannot reach its etcd';
    return { objects: [], note: `${found}. ${message}`, health };
  }

  private async preview(record: ClusterRecord, dialWith: Unstored | undefined): Promise<Outcome> {
    const provider = this.providers.get(record.provider);
    if (record.deletionRequestedAt && !pauseHoldsDeletion(record.spec)) {
      const deletion = provider.supports.createsClusters ? record.spec.deletionPolicy : 'Orphan';
      return { objects: [], deletion, note: `The cluster would be deleted: ${outcomeOfDeletion(record.spec)}` };
    }
    if (!provider.supports.createsClusters) return dialWith ? this.dial(record, dialWith) : { objects: [] };
    if (record.spec.paused) return { objects: [], note: 'spec.paused is set, so nothing would change' };
    let note: string | undefined;
    try {
      const { connection, at } = await this.scopes.open(record, { dryRun: true });
      if (provider.operator && !connection?.probed?.operators.includes(provider.type))
        note = `This would wait until the context serves ${resourceName(provider.operator)}`;
      return {
        note,
        ...(await withDeadline(EACH_MS, undefined, (signal) => this.simulate(provider, record, at(signal)))),
      };
    } catch (error) {
      return unknownOutcome(note ?? messageOf(error));
    }
  }

  private async simulate(provider: ClusterProvider, record: ClusterRecord, scope: ClusterScope): Promise<Outcome> {
    const kept = record.spec.adopt && !hasBegun(record) ? (await formerClusterVolumes(scope)).filter(isUnclaimed) : [];
    if (kept.length > 0) {
      const objects = kept.map((volume) => objectChange('create', formerClaimOf(volume)));
      return { objects, note: 'This makes the claims of its kept volumes again, and then adopts them' };
    }
    const existing = record.spec.adopt && !record.progress.applied && (await provider.findExisting?.(scope));
    if (existing) {
      const objects = existing.objects.map(({ object }) => objectChange('adopt', object));
      return { objects, note: `This adopts ${existing.description}. What is missing around it is made afterwards` };
    }
    if (!provider.preview) return { objects: [], note: `The ${provider.type} provider cannot show what it would do` };
    const changes = await provider.preview(scope);
    const start =
      hasBegun(record) || record.restore ? done : await this.holds.beforeEmptyStart(record, { dryRun: true });
    if (start.outcome !== 'done') return { objects: [], note: start.message };

    return { objects: changes.filter((change) => change !== undefined) };
  }
}
