import { Injectable } from '@nestjs/common';
import { IsNull, MoreThan } from 'typeorm';
import type { ClusterSpec } from '../../../api/cluster.js';
import { lineageOf } from '../../../core/inventory/clusters/cluster-lineage.js';
import { hasBegun, type ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import type { EndCause, FormerCluster } from '../../../core/inventory/clusters/former-cluster.entity.js';
import { FormerClusterStore } from '../../../core/inventory/clusters/former-cluster.store.js';
import { describePlace } from '../../../core/inventory/clusters/placement.js';
import { LandmarkStore } from '../../../core/lineage/landmark.store.js';
import { count } from '../../../lib/words.js';
import { BackupRecord } from '../backup.entity.js';
import { BackupStore } from '../backup.store.js';
import { PointFinder } from '../log/point-finder.js';
import { ScanProgress } from '../log/scan-progress.js';
import { spanWith, type WindowSpan } from '../log/window-choice.js';
import { VolumeSearch } from './volume-search.js';

/** Evidence that a cluster name has had data, which nobody has deleted through the hub. */
export interface EarlierData {
  /** Completes the sentence "It had data: ...". */
  evidence: string;
  /** The spec of the earlier cluster, as far as it is known. */
  spec?: Partial<ClusterSpec>;
  /** The latest good backup of that data, or else the latest flagged backup. */
  backup?: Pick<BackupRecord, 'name' | 'takenAt'>;
  /** The latest point of that data's log. */
  logEnd?: Date;
  /** The earlier cluster ran in a context that was removed. */
  isContextRemoved?: boolean;
}

const CAUSES: Record<Exclude<EndCause, 'Deleted'>, string> = {
  ContextRemoved: 'and that context was removed by force',
  NamespaceDeleted: 'and its namespace was deleted',
  DatabaseLost: "by the status of its resource, and this hub's database has no record of it",
};

const SCAN_AWAITED_MS = 30_000;

function logEndOf(spans: WindowSpan[]): Date | undefined {
  const latest = spanWith(spans, {});
  return latest && new Date(latest.to.time);
}

function bestOf(newestFirst: BackupRecord[]): BackupRecord | undefined {
  return newestFirst.find(({ flag }) => !flag) ?? newestFirst[0];
}

/** Finds out whether an empty cluster would stand in the place of one that had data. */
@Injectable()
export class EarlierDataFinder {
  constructor(
    private readonly backups: BackupStore,
    private readonly formerClusters: FormerClusterStore,
    private readonly volumes: VolumeSearch,
    private readonly landmarks: LandmarkStore,
    private readonly points: PointFinder,
    private readonly scans: ScanProgress,
  ) {}

  /** Whether the name's schedule is new, and its store may yet show a log. A store that is silent is not waited for long. */
  async awaitsScan(cluster: ClusterRecord): Promise<boolean> {
    return Date.now() - +cluster.createdAt < SCAN_AWAITED_MS && this.scans.isUnscannedFor(cluster);
  }

  async earlierData(cluster: ClusterRecord): Promise<EarlierData | undefined> {
    const former = await this.formerClusters.find(cluster);
    const backups = await this.backupsOf(cluster, former);
    const found = await this.signOf(cluster, former);
    const deletedAt = former?.cause === 'Deleted' ? +former.endedAt : 0;
    const spans = (await this.points.spans(cluster)).filter(({ from }) => from.time > deletedAt);
    if (!found) {
      const evidence =
        backups.length > 0 ? `the hub has ${count(backups.length, 'backup')} of it` : 'its schedule has a log of it';
      const isKnown = backups.length + spans.length > 0 && !hasBegun(cluster);
      return isKnown ? { evidence, backup: bestOf(backups), logEnd: logEndOf(spans) } : undefined;
    }
    // The name may have had other data before, and a backup of that must not be offered for the data that was lost.
    const lost = hasBegun(cluster) ? lineageOf(cluster).id : await this.lastLineageOf(former);
    const logEnd = logEndOf(spans.filter(({ window }) => !lost || window.manifest.lineage === lost));
    return { ...found, logEnd, backup: bestOf(backups.filter(({ lineage }) => !lost || !lineage || lineage === lost)) };
  }

  /** A landmark is kept while its lineage has backups. With no landmark, the UID stands for a lineage with none. */
  private async lastLineageOf(former: FormerCluster | null): Promise<string | undefined> {
    if (!former?.clusterUid) return undefined;
    return (await this.landmarks.find(former.clusterUid))?.lineage.id ?? former.clusterUid;
  }

  private async signOf(cluster: ClusterRecord, former: FormerCluster | null): Promise<EarlierData | undefined> {
    if (hasBegun(cluster)) {
      const evidence = `it ran in ${describePlace(cluster.spec)} until someone else deleted it there`;
      return cluster.reading?.detail.everHadQuorum ? { evidence, spec: cluster.spec } : undefined;
    }
    if (former?.cause === 'Deleted') return undefined;
    if (former?.spec) {
      const evidence = `it ran in ${describePlace(former.spec)}, ${CAUSES[former.cause]}`;
      return { evidence, spec: former.spec, isContextRemoved: former.cause === 'ContextRemoved' };
    }
    const context = await this.volumes.contextHolding(cluster);
    const evidence = `context ${context} has its volumes, and this hub's database has no record of it`;
    return context ? { evidence, spec: { context, targetNamespace: cluster.spec.targetNamespace } } : undefined;
  }

  /** A deletion through the hub accounts for the backups before it and for its final backup, so those are left out. */
  private backupsOf({ namespace, name }: ClusterRecord, former: FormerCluster | null): Promise<BackupRecord[]> {
    const since = former?.cause === 'Deleted' && { takenAt: MoreThan(former.endedAt), finalForGeneration: IsNull() };
    return this.backups.manager.find(BackupRecord, {
      select: { uid: true, name: true, flag: true, lineage: true, takenAt: true },
      where: { namespace, source: name, phase: 'Completed', deletionRequestedAt: IsNull(), ...since },
      order: { takenAt: 'DESC' },
    });
  }
}
