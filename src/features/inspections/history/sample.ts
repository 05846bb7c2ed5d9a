import { memberNameOf, type Health } from '../../../api/cluster-status.js';
import type { ReadingRecord } from '../../../core/inventory/clusters/reading.entity.js';

/** The figures that come from the members' own metrics. Latencies are in milliseconds. */
export interface MemberFigures {
  quota?: number;
  fsync?: number;
  commit?: number;
  peer?: number;
}

/** The polls of one cluster in one minute. Samples add up, so any number can be merged into a longer step. */
export interface HistorySample extends MemberFigures, Record<Lowercase<Health>, number> {
  cluster_uid: string;
  time: Date;
  db_size?: number;
  db_size_in_use?: number;
  revision?: number;
  /** The revisions that passed in `seconds`. */
  revisions: number;
  seconds: number;
  latency_sum: number;
  latency_polls: number;
  leader?: string;
  leader_changes: number;
}

/** What the next poll is compared with. */
export interface PreviousPoll {
  clusterId?: string;
  revision?: { value: number; at: number; staleAt: number };
  leaderId?: string;
}

// How each figure of two samples is combined.
export const SAMPLE_SUMS = [
  'healthy',
  'degraded',
  'unavailable',
  'unknown',
  'revisions',
  'seconds',
  'latency_sum',
  'latency_polls',
  'leader_changes',
] as const;
export const SAMPLE_PEAKS = ['db_size', 'db_size_in_use', 'fsync', 'commit', 'peer'] as const;
export const SAMPLE_LATEST = ['quota', 'revision', 'leader'] as const;

export function emptySample(cluster_uid: string, at: number): HistorySample {
  const time = new Date(at - (at % 60_000));
  const polls = { healthy: 0, degraded: 0, unavailable: 0, unknown: 0 };
  return { cluster_uid, time, ...polls, revisions: 0, seconds: 0, latency_sum: 0, latency_polls: 0, leader_changes: 0 };
}

export function mergeSamples(earlier: HistorySample, later: HistorySample): HistorySample {
  for (const sum of SAMPLE_SUMS) earlier[sum] += later[sum];
  for (const peak of SAMPLE_PEAKS) earlier[peak] = largest([earlier[peak], later[peak]]);
  for (const latest of SAMPLE_LATEST) Object.assign(earlier, { [latest]: later[latest] ?? earlier[latest] });
  return earlier;
}

export function largest(values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? Math.max(...known) : undefined;
}

export function addReading(
  sample: HistorySample,
  earlier: PreviousPoll | undefined,
  { health, observedAt, staleAt, detail }: ReadingRecord,
): PreviousPoll {
  const { members, clusterId } = detail;
  // A restore or a recovery makes a new etcd cluster, whose revision and leader do not follow from the old one's.
  const previous: PreviousPoll = earlier?.clusterId === clusterId ? { ...earlier } : { clusterId };
  sample[health.toLowerCase() as Lowercase<Health>] += 1;
  sample.db_size = largest([sample.db_size, ...members.map(({ dbSizeBytes }) => dbSizeBytes)]);
  const inUse = members.map(({ dbSizeInUseBytes }) => dbSizeInUseBytes || undefined);
  sample.db_size_in_use = largest([sample.db_size_in_use, ...inUse]);

  const latency = largest(members.map(({ latencyMs }) => latencyMs));
  sample.latency_sum += latency ?? 0;
  sample.latency_polls += Number(latency !== undefined);

  const revision = largest(members.map((member) => member.revision));
  if (revision !== undefined) {
    const last = previous.revision;
    if (last && +observedAt <= last.staleAt && revision >= last.value) {
      sample.revisions += revision - last.value;
      sample.seconds += (+observedAt - last.at) / 1000;
    }
    sample.revision = revision;
    previous.revision = { value: revision, at: +observedAt, staleAt: +staleAt };
  }

  const leader = members.find(({ role, healthy }) => role === 'Leader' && healthy);
  if (leader) {
    sample.leader_changes += Number(previous.leaderId !== undefined && previous.leaderId !== leader.id);
    sample.leader = memberNameOf(leader);
    previous.leaderId = leader.id;
  }
  return previous;
}
