import { Injectable } from '@nestjs/common';
import type { SnapshotFacts } from '../../api/backup.js';
import type { MemberStatus } from '../../api/cluster-status.js';
import { ClusterClient } from '../../clients/etcd/cluster-client.js';
import { checkCorruption } from '../../clients/etcd/corruption.js';
import { CONNECT_TIMEOUT_MS, type MemberClient } from '../../clients/etcd/member-client.js';
import { DirectRoute } from '../../clients/etcd/route.js';
import { snapshotSources, survivorsOf } from '../../clients/etcd/snapshot.js';
import { hasQuorum, type Observation } from '../../clients/etcd/survey.js';
import { EtcdSessionPool } from '../../core/access/etcd-session-pool.js';
import { FindingStore } from '../../core/findings/finding.store.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { LandmarkProbe } from '../../core/lineage/landmark-probe.js';
import { LineageTracer } from '../../core/lineage/lineage-tracer.js';
import { AddressPolicy } from '../../lib/address-policy.js';
import type { BackupRecord } from './backup.entity.js';

const UNPROVEN = 'The alarm CORRUPT names no member, and no majority of the members is proven to hold the same data.';

/** A member to read from, on a connection dedicated to the caller. */
export interface SourceMember {
  client: MemberClient;
  member: MemberStatus;
  observation: Observation;
}

/** An address that no cluster of the backup's namespace has. */
export interface BareAddress {
  clusterURL: string;
  backup: BackupRecord;
}

export type SnapshotOrigin = Pick<SnapshotFacts, 'clusterId' | 'lineage' | 'withoutQuorum' | 'forkRevision'>;

/** Finds a member to read a cluster's data from, and finds out whose data that member holds. */
@Injectable()
export class SnapshotSourcePicker {
  constructor(
    private readonly sessions: EtcdSessionPool,
    private readonly findings: FindingStore,
    private readonly addresses: AddressPolicy,
    private readonly lineages: LineageTracer,
  ) {}

  /** Each value of `attemptIndex` picks the next healthy member, so a retry reads from another. */
  async use<T>(
    cluster: ClusterRecord | BareAddress,
    attemptIndex: number,
    signal: AbortSignal,
    work: (source: SourceMember) => Promise<T>,
    { evenWithoutQuorum = false } = {},
  ): Promise<T> {
    const { observation, clientOf } = await this.observe(cluster);
    const diverged = 'clusterURL' in cluster ? [] : await this.findings.divergedMembersOf(cluster);
    const sound = (await checkCorruption(observation, clientOf, signal))?.sound;
    if (sound?.length === 0) throw new Error(UNPROVEN);
    const trusted = observation.members.filter(({ id }) => sound?.includes(id) ?? !diverged.includes(id));
    const isLastResort = evenWithoutQuorum && observation.reason === 'NoQuorum';
    const members = isLastResort ? survivorsOf(trusted) : snapshotSources(trusted);
    // Without quorum the members differ, so the member that is furthest ahead gets a second try.
    const member = members[(isLastResort ? Math.floor(attemptIndex / 2) : attemptIndex) % members.length];
    const client = member && clientOf(member.id)?.dedicatedConnection({ keepsLogin: isLastResort });
    if (!client) {
      const except = diverged.length > 0 ? ', except one whose data differs from the rest' : '';
      throw new Error(`No member is healthy${except}. ${observation.message}`);
    }
    const close = (): void => client.close();
    signal.addEventListener('abort', close);
    try {
      signal.throwIfAborted();
      return await work({ client, member, observation });
    } finally {
      signal.removeEventListener('abort', close);
      close();
    }
  }

  /** Finds the lineage of the data that a member is about to send. A backup can start before any poll has seen it. */
  async originOf(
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

  private async observe(
    cluster: ClusterRecord | BareAddress,
  ): Promise<{ observation: Observation; clientOf: (memberId: string) => MemberClient | undefined }> {
    if (!('clusterURL' in cluster)) {
      const observation = await this.sessions.observe(cluster);
      return { observation, clientOf: (memberId) => this.sessions.memberClient(cluster.uid, memberId) };
    }
    const { clusterURL, backup } = cluster;
    const { uid, namespace, scheduleUid } = backup;
    const gate = this.sessions.gateFor({ uid, namespace, parentUid: scheduleUid, spec: { source: { clusterURL } } });
    const temporary = new ClusterClient(new DirectRoute({ endpoints: [clusterURL] }, this.addresses), {}, { gate });
    const observation = await temporary.observe(CONNECT_TIMEOUT_MS).finally(() => temporary.close());
    return { observation, clientOf: (memberId) => temporary.memberClient(memberId) };
  }
}
