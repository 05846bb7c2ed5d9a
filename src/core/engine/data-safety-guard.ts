import { Injectable } from '@nestjs/common';
import { qualifiedName } from '../../api/metadata.js';
import { isUnconfirmed } from '../../platform/database/restored-dump.js';
import { blocked, done, firstRequeue, type HookResult } from '../contract/hook-result.js';
import type { ClusterProvider, ClusterScope } from '../contract/provider.js';
import { placesOf } from '../contract/siblings.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { ClusterHolds } from '../inventory/clusters/holds.js';
import type { HookRunner } from './hook-runner.js';
import { namespaceState } from './volumes/reclaiming.js';
import { VolumeKeeper } from './volumes/volume-keeper.js';

function unconfirmedPolicy(record: ClusterRecord): HookResult {
  const cause = 'The deletionPolicy Delete comes from a dump of the database, and may have been changed since';
  const remedy = `To destroy the data, run: etcdhub confirm ${qualifiedName(record)}. Or set another policy`;
  return blocked('PolicyUnconfirmed', `${cause}. ${remedy}`);
}

function mustKeepData({ spec }: ClusterRecord, hasFinalBackup: boolean): boolean {
  return spec.deletionPolicy !== 'Delete' || (spec.finalBackup !== undefined && !hasFinalBackup);
}

async function isNamespaceGone(lead: ClusterScope): Promise<boolean> {
  const states = await Promise.all(placesOf(lead).map(async ({ scope }) => scope && namespaceState(scope)));
  return states.every((state) => state === 'Gone' || state === 'Terminating');
}

/** Decides, before any chain runs, whether the cluster's data must stay, and has its volumes kept if so. */
@Injectable()
export class DataSafetyGuard {
  constructor(
    private readonly store: ClusterStore,
    private readonly holds: ClusterHolds,
    private readonly volumes: VolumeKeeper,
  ) {}

  /** `NamespaceDeleted` ends a deletion: Kubernetes removes all but the volumes, and no final backup can be taken. */
  async check(
    record: ClusterRecord,
    provider: ClusterProvider,
    runner: HookRunner,
  ): Promise<HookResult | 'NamespaceDeleted'> {
    const isDeleting = this.holds.isDeleting(record);
    const isInDoubt = await this.isDeleteInDoubt(record);
    const guarded = isInDoubt && isDeleting ? unconfirmedPolicy(record) : await this.holds.beforeDeletion(record);
    if (!provider.claimsOf) return guarded;
    const retain = isInDoubt || mustKeepData(record, isDeleting && guarded.outcome === 'done');
    const kept = await runner.run('keeping the volumes', (scope) => this.volumes.keep(record, provider, scope, retain));
    const checksNamespace = isDeleting && retain && guarded.outcome !== 'wait';
    if (checksNamespace && (await runner.run('reading the namespace', isNamespaceGone))) return 'NamespaceDeleted';
    return firstRequeue(guarded, kept) ?? done;
  }

  /** A pause must not leave the data less safe, so volumes are still put on `Retain`, and never taken off it. */
  async keepWhilePaused(record: ClusterRecord, provider: ClusterProvider, runner: HookRunner): Promise<void> {
    if (!mustKeepData(record, false) && !(await this.isDeleteInDoubt(record))) return;
    await runner.run('keeping the volumes', (scope) => this.volumes.keep(record, provider, scope, true));
  }

  private async isDeleteInDoubt({ spec, uid }: ClusterRecord): Promise<boolean> {
    return spec.deletionPolicy === 'Delete' && isUnconfirmed(this.store.manager, uid);
  }
}
