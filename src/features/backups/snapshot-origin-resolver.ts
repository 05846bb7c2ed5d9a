import { Injectable } from '@nestjs/common';
import type { SnapshotFacts } from '../../api/backup.js';
import { hasQuorum } from '../../clients/etcd/survey.js';
import { LandmarkProbe } from '../../core/lineage/landmark-probe.js';
import { LineageTracer } from '../../core/lineage/lineage-tracer.js';
import type { BackupRecord } from './backup.entity.js';
import type { SourceMember } from './snapshot-source-picker.js';

export type SnapshotOrigin = Pick<SnapshotFacts, 'clusterId' | 'lineage' | 'withoutQuorum'>;

/** Finds the lineage of the data that a member is about to send. A backup can start before any poll has seen it. */
@Injectable()
export class SnapshotOriginResolver {
  constructor(private readonly lineages: LineageTracer) {}

  async resolve(
    { clusterUid, namespace, source }: BackupRecord,
    { client, member, observation }: SourceMember,
  ): Promise<SnapshotOrigin> {
    const traced = clusterUid ? await this.lineages.trace(clusterUid) : undefined;
    const probe = await LandmarkProbe.take(client, { hasQuorum: hasQuorum(observation) });
    const { clusterId, revision } = probe.landmark;
    const known = traced?.landmark;
    const comparison = known && (await probe.compareWith(known));
    if (!hasQuorum(observation)) {
      // Without quorum, a member that is behind cannot be told from one that has other data.
      const isBehind = clusterId === known?.clusterId && revision < known.revision;
      const lineage = comparison?.continues === false && !isBehind ? undefined : traced?.id;
      return { clusterId, lineage, withoutQuorum: true };
    }
    if (!traced) return { clusterId, lineage: await this.lineages.traceAddress(namespace, source, probe) };
    if (comparison?.continues) return { clusterId, lineage: traced.id };
    throw new Error(`${member.name} does not hold the cluster's data: ${comparison?.cause ?? 'quorum came and went'}.`);
  }
}
