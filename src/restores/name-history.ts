import { Injectable } from '@nestjs/common';
import { DataSource, IsNull, MoreThan } from 'typeorm';
import { BackupRecord } from '../backups/backup.entity.js';
import { hasBegun, type ClusterRecord } from '../clusters/cluster.entity.js';
import type { EndCause, FormerCluster } from '../clusters/former-cluster.entity.js';
import { FormerClusters } from '../clusters/former-clusters.js';
import { describePlace } from '../clusters/placements.js';
import type { ClusterSpec } from '../resources/cluster.js';
import { count } from '../support/words.js';
import { VolumeSearch } from './volume-search.js';

/** A sign that a name has had data, which nobody has deleted through the hub. */
export interface EarlierData {
  /** Completes the sentence "It had data: ...". */
  sign: string;
  /** What ran, as far as that is known. */
  spec?: Partial<ClusterSpec>;
  /** The name's latest backup, a good one if there is one. */
  backup?: string;
}

const CAUSES: Record<Exclude<EndCause, 'Deleted'>, string> = {
  ContextRemoved: 'and that context was removed by force',
  NamespaceDeleted: 'and its namespace was deleted',
  DatabaseLost: "by the status of its resource, and this hub's database has no record of it",
};

/** Finds out whether an empty cluster would stand in the place of one that had data. */
@Injectable()
export class NameHistory {
  constructor(
    private readonly dataSource: DataSource,
    private readonly formers: FormerClusters,
    private readonly volumes: VolumeSearch,
  ) {}

  async earlierData(cluster: ClusterRecord): Promise<EarlierData | undefined> {
    const former = await this.formers.find(cluster);
    const [backup, backups] = await this.backupsOf(cluster, former);
    const found = await this.signOf(cluster, former);
    if (found) return { ...found, backup };
    return backup && !hasBegun(cluster) ? { sign: `the hub has ${count(backups, 'backup')} of it`, backup } : undefined;
  }

  private async signOf(cluster: ClusterRecord, former: FormerCluster | null): Promise<EarlierData | undefined> {
    if (hasBegun(cluster)) {
      const sign = `it ran in ${describePlace(cluster.spec)} until someone else deleted it there`;
      return cluster.reading?.detail.everHadQuorum ? { sign, spec: cluster.spec } : undefined;
    }
    if (former?.cause === 'Deleted') return undefined;
    if (former?.spec)
      return { sign: `it ran in ${describePlace(former.spec)}, ${CAUSES[former.cause]}`, spec: former.spec };
    const context = await this.volumes.contextHolding(cluster);
    const sign = `context ${context} has its volumes, and this hub's database has no record of it`;
    return context ? { sign, spec: { context, targetNamespace: cluster.spec.targetNamespace } } : undefined;
  }

  /** A deletion through the hub answers for the backups before it, and for the final backup that it asked for. */
  private async backupsOf(
    { namespace, name }: ClusterRecord,
    former: FormerCluster | null,
  ): Promise<[latest: string | undefined, amount: number]> {
    const since = former?.cause === 'Deleted' && { takenAt: MoreThan(former.endedAt), finalForGeneration: IsNull() };
    const backups = await this.dataSource.manager.find(BackupRecord, {
      select: { uid: true, name: true, flag: true },
      where: { namespace, source: name, phase: 'Completed', deletionRequestedAt: IsNull(), ...since },
      order: { takenAt: 'DESC' },
    });
    return [(backups.find(({ flag }) => !flag) ?? backups[0])?.name, backups.length];
  }
}
