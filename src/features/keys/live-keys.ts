import { Injectable } from '@nestjs/common';
import { qualifiedName, type ObjectName } from '../../api/metadata.js';
import { isDenied } from '../../clients/etcd/errors.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import { snapshotSources } from '../../clients/etcd/snapshot.js';
import { hasQuorum } from '../../clients/etcd/survey.js';
import { EtcdSessionPool } from '../../core/access/etcd-session-pool.js';
import { FindingStore } from '../../core/findings/finding.store.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { Failure, messageOf, Refusal } from '../../lib/errors.js';
import { sentence } from '../../lib/words.js';

/** Limits concurrent reads. Each read walks etcd's index, which blocks etcd's writes for that moment. */
const READS_PER_CLUSTER = 8;

export function asReadRefusal(error: unknown): never {
  if (error instanceof Refusal) throw error;
  if (error instanceof Failure) throw new Refusal('StoreFailed', error.message);
  if (isDenied(error))
    throw new Refusal(
      'EtcdDenied',
      "etcd does not let the hub's user read these keys. Narrow the prefix, or grant it more.",
    );
  throw new Refusal('EtcdUnreachable', `The read failed: ${sentence(messageOf(error))} Try again.`);
}

/** Reaches the member that a cluster's keys are read from. */
@Injectable()
export class LiveKeys {
  private readonly readsInFlight = new Map<string, number>();

  constructor(
    private readonly sessions: EtcdSessionPool,
    private readonly findings: FindingStore,
  ) {}

  /** `isStale` says that the cluster has no quorum, and that this is the member that is furthest ahead. */
  async use<T>(cluster: ClusterRecord, work: (client: MemberClient, isStale: boolean) => Promise<T>): Promise<T> {
    const [observation, divergedIds] = await Promise.all([
      this.sessions.recentObservation(cluster),
      this.findings.divergedMembersOf(cluster),
    ]);
    const isStale = !hasQuorum(observation);
    const candidates = isStale
      ? observation.members.filter(({ revision }) => revision).sort((a, b) => (b.revision ?? 0) - (a.revision ?? 0))
      : snapshotSources(observation.members);
    const [polled] = candidates.flatMap(({ id }) =>
      divergedIds.includes(id) ? [] : (this.sessions.memberClient(cluster.uid, id) ?? []),
    );
    if (!polled)
      throw new Refusal(
        'EtcdUnreachable',
        `No member of ${qualifiedName(cluster)} can be read. ${sentence(observation.message)}`,
      );
    const client = polled.dedicatedConnection({ keepsLogin: true });
    return work(client, isStale).finally(() => client.close());
  }

  /** For a request. Whatever `read` fails with becomes a refusal. */
  async limited<T>(cluster: ObjectName, read: () => Promise<T>): Promise<T> {
    const id = qualifiedName(cluster);
    const running = this.readsInFlight.get(id) ?? 0;
    if (running >= READS_PER_CLUSTER)
      throw new Refusal(
        'TooManyRequests',
        `${READS_PER_CLUSTER} reads of this cluster's keys are running. Try again in a moment.`,
      );
    this.readsInFlight.set(id, running + 1);
    try {
      return await read().catch(asReadRefusal);
    } finally {
      const left = (this.readsInFlight.get(id) ?? 1) - 1;
      if (left > 0) this.readsInFlight.set(id, left);
      else this.readsInFlight.delete(id);
    }
  }
}
