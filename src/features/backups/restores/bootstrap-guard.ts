import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { metadataSchema } from '../../../api/metadata.js';
import { Reason } from '../../../api/reason.js';
import { restoreSpecSchema, type RestoreSpec } from '../../../api/restore.js';
import { blocked, done, wait, type HookResult } from '../../../core/contract/hook-result.js';
import { hasBegun, type ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { FormerClusterStore } from '../../../core/inventory/clusters/former-cluster.store.js';
import { HoldsClusters, type HoldSource } from '../../../core/inventory/clusters/holds.js';
import { FROM_API, newColumns } from '../../../core/inventory/stored-object.js';
import { Refusal, withPaths } from '../../../lib/errors.js';
import { fingerprint, sameJson } from '../../../lib/json.js';
import { sentence, shortName } from '../../../lib/words.js';
import { Inventory } from '../../../platform/database/inventory.js';
import { EarlierDataFinder } from './earlier-data-finder.js';
import { blockedByEarlierData } from './had-data.js';
import { RestoresService } from './restores.service.js';
import { VolumeSearch } from './volume-search.js';

function inClusterTerms(path: string): string {
  return path.replace('spec.source', 'spec.bootstrap.from').replace('spec.clusterTemplate.', '');
}

/** Decides whether a cluster that is about to be created starts from a backup, starts empty, or is blocked. */
@HoldsClusters()
@Injectable()
export class BootstrapGuard implements HoldSource {
  constructor(
    private readonly inventory: Inventory,
    private readonly restores: RestoresService,
    private readonly history: EarlierDataFinder,
    private readonly formerClusters: FormerClusterStore,
    private readonly volumes: VolumeSearch,
  ) {}

  async beforeEmptyStart(cluster: ClusterRecord, { dryRun }: { dryRun: boolean }): Promise<HookResult> {
    const { from, empty } = cluster.spec.bootstrap ?? {};
    if (empty && !(await this.isEmptyLeftOver(cluster))) return done;
    const isNew = !hasBegun(cluster);
    if (from && isNew && !(await this.isBackupAlreadyUsed(cluster))) return this.restoreFrom(cluster, from, dryRun);
    const awaited = isNew && (await this.restores.whyBlockedByRestore(this.restores.store.manager, cluster));
    if (awaited) return blocked('BeingRestored', awaited);
    const earlier = await this.history.earlierData(cluster);
    if (!earlier) return done;
    if (!empty) cluster.progress.awaitsAnswer = true;
    return blockedByEarlierData(cluster, earlier);
  }

  /** A `bootstrap.empty` that the lost cluster already had was not written with this loss in mind. */
  private async isEmptyLeftOver(cluster: ClusterRecord): Promise<boolean> {
    const { awaitsAnswer, applied } = cluster.progress;
    if (awaitsAnswer) return false;
    if (hasBegun(cluster)) return applied?.spec.bootstrap?.empty === true;
    const former = await this.formerClusters.find(cluster);
    return former?.cause !== 'Deleted' && former?.spec?.bootstrap?.empty === true;
  }

  /** Whether a lost cluster started from this same backup. Restoring it again would drop every later write. */
  private async isBackupAlreadyUsed(cluster: ClusterRecord): Promise<boolean> {
    const former = await this.formerClusters.find(cluster);
    if (former) return former.cause !== 'Deleted' && sameJson(former.spec?.bootstrap, cluster.spec.bootstrap);
    // The hub's database may have been lost. If volumes exist, only an edit shows that the backup is meant for now.
    return cluster.generation === 1 && (await this.volumes.contextHolding(cluster)) !== undefined;
  }

  private async restoreFrom(
    cluster: ClusterRecord,
    source: RestoreSpec['source'],
    dryRun: boolean,
  ): Promise<HookResult> {
    const { uid, namespace } = cluster;
    const name = `${shortName(cluster.name, 46)}-bootstrap-${fingerprint([uid, source]).slice(0, 6)}`;
    if (dryRun) return wait('Restoring', `This restores the cluster from ${source.backup ?? source.objectURL}`);
    try {
      const ended = await this.restores.store.findNamed({ namespace, name });
      if (ended?.phase === 'Failed' && !ended.deletionRequestedAt) {
        const remedy = `Correct spec.bootstrap.from, or try again with: etcdhub delete restore ${namespace}/${name}`;
        return blocked(Reason.RestoreFailed, `${sentence(ended.work.message)} ${remedy}`);
      }
      if (!ended) await this.inventory.change(cluster, (manager) => this.begin(manager, cluster, name, source));
      return wait('Restoring', `The EtcdRestore ${name} is putting its data in place`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return blocked(Reason.RestoreFailed, (withPaths(error, inClusterTerms) as Refusal).message);
    }
  }

  private async begin(
    manager: EntityManager,
    { namespace, name: clusterName, spec }: ClusterRecord,
    name: string,
    source: RestoreSpec['source'],
  ): Promise<void> {
    const { provider, context, targetNamespace } = spec;
    const clusterTemplate = { clusterName, spec: { provider, context, targetNamespace } };
    const row = await newColumns(manager, metadataSchema.parse({ namespace, name }), FROM_API);
    await this.restores.begin(manager, row, restoreSpecSchema.parse({ source, clusterTemplate }), false);
  }
}
