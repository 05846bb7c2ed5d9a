import { Injectable } from '@nestjs/common';
import type { MemberStatus } from '../../api/cluster-status.js';
import { ClusterClient } from '../../clients/etcd/cluster-client.js';
import { checkCorruption } from '../../clients/etcd/corruption.js';
import { CONNECT_TIMEOUT_MS, type MemberClient } from '../../clients/etcd/member-client.js';
import { DirectRoute } from '../../clients/etcd/route.js';
import { snapshotSources, survivorsOf } from '../../clients/etcd/snapshot.js';
import type { Observation } from '../../clients/etcd/survey.js';
import { EtcdSessionPool } from '../../core/access/etcd-session-pool.js';
import { FindingStore } from '../../core/findings/finding.store.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { AddressPolicy } from '../../lib/address-policy.js';
import type { BackupRecord } from './backup.entity.js';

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

/** Finds a member to read a cluster's data from. */
@Injectable()
export class SnapshotSourcePicker {
  constructor(
    private readonly sessions: EtcdSessionPool,
    private readonly findings: FindingStore,
    private readonly addresses: AddressPolicy,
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
    if (sound?.length === 0)
      throw new Error(
        'The alarm CORRUPT names no member, and no majority of the members is proven to hold the same data.',
      );
    const trusted = observation.members.filter(({ id }) => sound?.includes(id) ?? !diverged.includes(id));
    const isLastResort = evenWithoutQuorum && observation.reason === 'NoQuorum';
    const members = isLastResort ? survivorsOf(trusted) : snapshotSources(trusted);
    // Without quorum the members differ, so the member that is furthest ahead gets a second try.
    const member = members[(isLastResort ? Math.floor(attemptIndex / 2) : attemptIndex) % members.length];
    const client = member && clientOf(member.id)?.dedicatedConnection({ keepsLogin: isLastResort });
    if (!client)
      throw new Error(
        `No member is healthy${diverged.length > 0 ? ', except one whose data differs from the rest' : ''}. ${observation.message}`,
      );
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

  private async observe(
    cluster: ClusterRecord | BareAddress,
  ): Promise<{ observation: Observation; clientOf: (memberId: string) => MemberClient | undefined }> {
    if (!('clusterURL' in cluster)) {
      const observation = await this.sessions.observe(cluster);
      return { observation, clientOf: (memberId) => this.sessions.memberClient(cluster.uid, memberId) };
    }
    const {
      clusterURL,
      backup: { uid, namespace, scheduleUid },
    } = cluster;
    const gate = this.sessions.gateFor({ uid, namespace, parentUid: scheduleUid, spec: { source: { clusterURL } } });
    const temporary = new ClusterClient(new DirectRoute({ endpoints: [clusterURL] }, this.addresses), {}, { gate });
    const observation = await temporary.observe(CONNECT_TIMEOUT_MS).finally(() => temporary.close());
    return { observation, clientOf: (memberId) => temporary.memberClient(memberId) };
  }
}
