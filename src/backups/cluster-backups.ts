import { Injectable } from '@nestjs/common';
import { IsNull, JsonContains, LessThanOrEqual, type EntityManager } from 'typeorm';
import { lineageOf } from '../clusters/cluster-lineage.js';
import { ClusterStore } from '../clusters/cluster-store.js';
import type { ClusterRecord } from '../clusters/cluster.entity.js';
import { EventsService } from '../events/events.service.js';
import { Lineages } from '../lineage/lineages.js';
import type { ClusterLineage } from '../resources/lineage.js';
import { sameJson } from '../support/json.js';
import { BackupRecord } from './backup.entity.js';
import { findLastGood, summaryOf } from './good-backups.js';

/** Keeps what a cluster's status says of its backups true. Its methods run inside `Inventory.change`. */
@Injectable()
export class ClusterBackups {
  constructor(
    private readonly clusters: ClusterStore,
    private readonly events: EventsService,
    lineages: Lineages,
  ) {
    lineages.onChanged(async (manager, cluster, formerUid) => {
      if (formerUid && formerUid !== cluster.uid) await this.inherit(manager, cluster, formerUid);
      await this.refresh(manager, cluster);
    });
  }

  /** A backup has completed, or has been flagged, drilled or asked to go. */
  async follow(manager: EntityManager, backup: BackupRecord, completed: boolean): Promise<void> {
    const { namespace, clusterUid, drill, facts } = backup;
    const own = clusterUid ? await this.clusters.find({ uid: clusterUid }, manager) : null;
    if (own) await this.refresh(manager, own);
    if (own && drill?.completionTime && drill.completionTime > (own.lastDrill?.time ?? '')) {
      const lastDrill = { phase: drill.phase, backup: backup.name, time: drill.completionTime };
      await this.clusters.note(manager, own, { lastDrill });
    }
    if (completed || !facts?.lineage) return;
    // It may stand for a cluster that was restored from it, or for data that another has replaced.
    for (const pattern of [{ id: facts.lineage }, { previous: { id: facts.lineage } }])
      for (const other of await this.clusters.all({ namespace, lineage: JsonContains(pattern) }, manager))
        if (other.uid !== clusterUid) await this.refresh(manager, other);
  }

  /** Someone has vouched for a backup, and so for its cluster's data if that is what the backup holds. */
  async acceptDataOf(manager: EntityManager, { clusterUid, name, facts }: BackupRecord): Promise<void> {
    const cluster = clusterUid ? await this.clusters.find({ uid: clusterUid }, manager) : null;
    if (!cluster?.lineage?.previous || cluster.lineage.id !== facts?.lineage) return;
    await this.clusters.note(manager, cluster, { lineage: { ...cluster.lineage, previous: undefined } });
    const message = `The data in ${name} was accepted as the cluster's`;
    await this.events.record(cluster, { type: 'Normal', reason: 'DataAccepted', message }, manager);
  }

  /** The final backup of the former cluster must not pass for this one's. */
  private async inherit(manager: EntityManager, cluster: ClusterRecord, formerUid: string): Promise<void> {
    const where = { clusterUid: formerUid, lineage: lineageOf(cluster).id, phase: 'Completed' } as const;
    await manager.update(BackupRecord, where, { clusterUid: cluster.uid, finalForGeneration: null });
  }

  private async refresh(manager: EntityManager, cluster: ClusterRecord): Promise<void> {
    const { uid: clusterUid, namespace } = cluster;
    const { id, forkTime } = lineageOf(cluster);
    const beforeFork = forkTime ? [{ namespace, lineage: id, takenAt: LessThanOrEqual(new Date(forkTime)) }] : [];
    const lastBackup = summaryOf(await findLastGood(manager, { clusterUid, lineage: id }, ...beforeFork));
    if (!sameJson(lastBackup, cluster.lastBackup)) await this.clusters.note(manager, cluster, { lastBackup });
    if (!cluster.lineage?.previous) return;
    const lineage = { ...cluster.lineage, previous: await this.previousOf(manager, cluster, cluster.lineage.previous) };
    if (!sameJson(lineage, cluster.lineage)) await this.clusters.note(manager, cluster, { lineage });
  }

  /** Nothing once someone has deleted the last backup of it: then there is nothing left to decide. */
  private async previousOf(
    manager: EntityManager,
    { uid: clusterUid, namespace, name: source }: ClusterRecord,
    previous: NonNullable<ClusterLineage['previous']>,
  ): Promise<ClusterLineage['previous']> {
    const anyOf = [{ clusterUid }, { namespace, source }].map((whose) => ({ ...whose, lineage: previous.id }));
    const lastBackup = summaryOf(await findLastGood(manager, ...anyOf)) ?? undefined;
    if (lastBackup || !previous.lastBackup) return { ...previous, lastBackup };
    const remaining = anyOf.map((condition) => ({ ...condition, deletionRequestedAt: IsNull() }));
    return (await manager.existsBy(BackupRecord, remaining)) ? { ...previous, lastBackup } : undefined;
  }
}
