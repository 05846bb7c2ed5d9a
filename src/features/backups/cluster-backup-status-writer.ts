import { Injectable } from '@nestjs/common';
import { IsNull, JsonContains, LessThanOrEqual, type EntityManager } from 'typeorm';
import type { ClusterLineage } from '../../api/lineage.js';
import { lineageOf } from '../../core/inventory/clusters/cluster-lineage.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../core/inventory/clusters/cluster.store.js';
import { EventStore } from '../../core/inventory/events/event.store.js';
import { LineageTracer } from '../../core/lineage/lineage-tracer.js';
import { sameJson } from '../../lib/json.js';
import { summaryOf } from './backup-view.js';
import { BackupRecord } from './backup.entity.js';
import { BackupStore } from './backup.store.js';

/** Keeps the backup fields of a cluster's status up to date. Its methods run inside `Inventory.change`. */
@Injectable()
export class ClusterBackupStatusWriter {
  constructor(
    private readonly clusters: ClusterStore,
    private readonly backups: BackupStore,
    private readonly events: EventStore,
    lineages: LineageTracer,
  ) {
    lineages.onChanged(async (manager, cluster, formerUid) => {
      if (formerUid && formerUid !== cluster.uid) await this.inherit(manager, cluster, formerUid);
      await this.refresh(manager, cluster);
    });
  }

  /** Runs after a backup has ended, or has been flagged, drilled or marked for deletion. */
  async onBackupChanged(manager: EntityManager, backup: BackupRecord, completed: boolean): Promise<void> {
    const { namespace, clusterUid, drill, facts } = backup;
    const own = clusterUid ? await this.clusters.find({ uid: clusterUid }, manager) : null;
    if (own) await this.refresh(manager, own);
    if (own && drill?.completionTime && drill.completionTime > (own.lastDrill?.time ?? '')) {
      const lastDrill = { phase: drill.phase, backup: backup.name, time: drill.completionTime };
      await this.clusters.note(manager, own, { lastDrill });
    }
    if (completed || !facts?.lineage) return;
    // The backup may also count for a cluster restored from it, or for a cluster whose data has been replaced.
    for (const pattern of [{ id: facts.lineage }, { previous: { id: facts.lineage } }])
      for (const other of await this.clusters.all({ namespace, lineage: JsonContains(pattern) }, manager))
        if (other.uid !== clusterUid) await this.refresh(manager, other);
  }

  /** Accepting a backup also accepts its cluster's current data, if the backup holds that data. */
  async acceptDataOf(manager: EntityManager, { clusterUid, name, facts }: BackupRecord): Promise<void> {
    const cluster = clusterUid ? await this.clusters.find({ uid: clusterUid }, manager) : null;
    if (!cluster?.lineage?.previous || cluster.lineage.id !== facts?.lineage) return;
    await this.clusters.note(manager, cluster, { lineage: { ...cluster.lineage, previous: undefined } });
    const message = `The data in ${name} was accepted as the cluster's`;
    await this.events.record(cluster, { type: 'Normal', reason: 'DataAccepted', message }, manager);
  }

  /** Takes over a deleted cluster's backups. Its final backup must not count as the new cluster's final backup. */
  private async inherit(manager: EntityManager, cluster: ClusterRecord, formerUid: string): Promise<void> {
    const where = { clusterUid: formerUid, lineage: lineageOf(cluster).id, phase: 'Completed' } as const;
    await manager.update(BackupRecord, where, { clusterUid: cluster.uid, finalForGeneration: null });
  }

  private async refresh(manager: EntityManager, cluster: ClusterRecord): Promise<void> {
    const { uid: clusterUid, namespace } = cluster;
    const { id, forkTime } = lineageOf(cluster);
    const beforeFork = forkTime ? [{ namespace, lineage: id, takenAt: LessThanOrEqual(new Date(forkTime)) }] : [];
    const lastBackup = summaryOf(await this.backups.lastGood(manager, { clusterUid, lineage: id }, ...beforeFork));
    if (!sameJson(lastBackup, cluster.lastBackup)) await this.clusters.note(manager, cluster, { lastBackup });
    if (!cluster.lineage?.previous) return;
    const lineage = { ...cluster.lineage, previous: await this.previousOf(manager, cluster, cluster.lineage.previous) };
    if (!sameJson(lineage, cluster.lineage)) await this.clusters.note(manager, cluster, { lineage });
  }

  /** Returns `undefined` once the previous lineage's last backup is deleted: the user has nothing left to decide. */
  private async previousOf(
    manager: EntityManager,
    { uid: clusterUid, namespace, name: source }: ClusterRecord,
    previous: NonNullable<ClusterLineage['previous']>,
  ): Promise<ClusterLineage['previous']> {
    const anyOf = [{ clusterUid }, { namespace, source }].map((whose) => ({ ...whose, lineage: previous.id }));
    const lastBackup = summaryOf(await this.backups.lastGood(manager, ...anyOf)) ?? undefined;
    if (lastBackup || !previous.lastBackup) return { ...previous, lastBackup };
    const remaining = anyOf.map((condition) => ({ ...condition, deletionRequestedAt: IsNull() }));
    return (await manager.existsBy(BackupRecord, remaining)) ? { ...previous, lastBackup } : undefined;
  }
}
