import { stableMemberFields, type Health, type MemberStatus, type NewEvent } from '../../api/cluster-status.js';
import { dateCondition, findCondition, type UndatedCondition } from '../../api/conditions.js';
import { hasQuorum, type Observation } from '../../clients/etcd/survey.js';
import { canonicalJson } from '../../lib/json.js';
import { storableText } from '../../lib/words.js';
import type { ProviderReport } from '../contract/provider.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import type { ReadingDetail, ReadingRecord } from '../inventory/clusters/reading.entity.js';

export const STALE_AFTER_INTERVALS = 3;
const LATEST_RELAYED = 50;
const RELAYED_PER_POLL = 15;
export const STATUS_HOOK_CONDITION = 'ProviderStatus';

const AVAILABILITY: Record<Health, UndatedCondition['status']> = {
  Healthy: 'True',
  Degraded: 'True',
  Unavailable: 'False',
  Unknown: 'Unknown',
};

/** Makes a remote server's names and errors safe to store. Copies `value` only if it needs a change, which is rare. */
function storable<T>(value: T): T {
  if (isStorable(value)) return value;
  if (typeof value === 'string') return storableText(value) as T;
  if (Array.isArray(value)) return value.map(storable) as T;
  return Object.fromEntries(Object.entries(value as object).map(([key, nested]) => [key, storable(nested)])) as T;
}

function isStorable(value: unknown): boolean {
  if (typeof value === 'string') return storableText(value) === value;
  return typeof value !== 'object' || value === null || Object.values(value).every(isStorable);
}

/** The operator's events that have yet to be stored. */
export function newOperatorEvents(
  previous: ReadingRecord | null | undefined,
  { events = [] }: ProviderReport,
): NonNullable<ProviderReport['events']> {
  const fresh = events.slice(-LATEST_RELAYED).filter(({ id }) => !previous?.detail.relayed?.includes(id));
  return fresh.slice(0, RELAYED_PER_POLL);
}

/** Sets `downSince`. It starts again after a stale reading: a member may have come back while it was not polled. */
function withOutages(members: MemberStatus[], previous: ReadingRecord | null | undefined, now: Date): MemberStatus[] {
  const earlier = previous && now <= previous.staleAt ? previous.detail.members : [];
  return members.map((member) => {
    // A member with the alarm CORRUPT is up, and is never replaced automatically.
    if (member.healthy || member.alarms.includes('CORRUPT')) return member;
    return { ...member, downSince: earlier.find(({ id }) => id === member.id)?.downSince ?? now.toISOString() };
  });
}

/** The highest revision that polls have seen in the cluster's lineage under this cluster ID. */
export function highestPolledRevision({ reading, lineage }: ClusterRecord, clusterId: string | undefined): number {
  const reached = reading?.detail.reached;
  return reached && reached.clusterId === clusterId && reached.since === lineage?.since ? reached.revision : 0;
}

/** Uses the member that is furthest behind, so that a diverged member cannot raise the revision. */
function reachedAfter(record: ClusterRecord, observed: Observation): ReadingDetail['reached'] {
  const { clusterId, members } = observed;
  const revisions = members.flatMap(({ healthy, role, revision }) => (healthy && role !== 'Learner' && revision) || []);
  if (!hasQuorum(observed) || revisions.length === 0) return record.reading?.detail.reached;
  const revision = Math.max(highestPolledRevision(record, clusterId), Math.min(...revisions));
  return { clusterId, since: record.lineage?.since, revision };
}

export function takeReading(
  record: ClusterRecord,
  observed: Observation,
  report: ProviderReport,
  now: Date,
  intervalMs: number,
): ReadingRecord {
  const previous = record.reading;
  const { health, reason, message, members, faultTolerance } = observed;
  const available: UndatedCondition = { type: 'EtcdAvailable', status: AVAILABILITY[health], reason, message };
  const isReplaced = report.conditions.some(({ type }) => type === available.type);
  const conditions = [...(isReplaced ? [] : [available]), ...report.conditions];
  const relayed = [...(previous?.detail.relayed ?? []), ...newOperatorEvents(previous, report).map(({ id }) => id)];
  const isWhole =
    health === 'Healthy' && members.filter(({ role }) => role !== 'Learner').length >= (record.spec.size ?? 0);
  const lastQuorum = hasQuorum(observed)
    ? { time: now.toISOString(), revision: Math.max(...members.map(({ revision = 0 }) => revision)) }
    : previous?.detail.lastQuorum;
  const steady = previous && (previous.health === 'Healthy') === (health === 'Healthy');
  return {
    clusterUid: record.uid,
    health,
    observedAt: now,
    staleAt: new Date(now.getTime() + STALE_AFTER_INTERVALS * intervalMs),
    detail: storable({
      reason,
      message,
      faultTolerance,
      clusterAlarms: observed.clusterAlarms,
      members: hasQuorum(observed) ? withOutages(members, previous, now) : members,
      lastQuorum,
      reached: reachedAfter(record, observed),
      clusterId: observed.clusterId ?? previous?.detail.clusterId,
      generation: record.generation,
      everHadQuorum: available.status === 'True' || previous?.detail.everHadQuorum === true,
      everWhole: isWhole || previous?.detail.everWhole,
      healthChangedAt: steady ? previous.detail.healthChangedAt : now.toISOString(),
      conditions: conditions.map((one) => dateCondition(one, previous?.detail.conditions, now)),
      peers: report.peers,
      relayed: relayed.length > 0 ? relayed.slice(-2 * LATEST_RELAYED) : undefined,
    }),
  };
}

/** A reading without the figures that move on every poll. */
function essence({ health, detail }: ReadingRecord): string {
  const members = detail.members.map(stableMemberFields);
  const conditions = detail.conditions.map(({ type, status, reason }) => [type, status, reason]);
  return (
    JSON.stringify([health, detail.clusterId, detail.clusterAlarms, detail.generation, members, conditions]) +
    (detail.peers ? canonicalJson(detail.peers) : '')
  );
}

export function isRealChange(previous: ReadingRecord | null | undefined, next: ReadingRecord): boolean {
  return !previous || previous.staleAt < next.observedAt || essence(previous) !== essence(next);
}

export function eventsFor(record: ClusterRecord, next: ReadingRecord): NewEvent[] {
  const previous = record.reading;
  const { health, detail } = next;
  const events: NewEvent[] = [];
  // Members are expected to be down while a cluster is first made, and while it is taken apart.
  const expected = record.deletionRequestedAt !== null || (record.spec.size !== undefined && !detail.everWhole);
  const isNews = health !== previous?.health || detail.everWhole !== previous.detail.everWhole;
  if (isNews && !expected && detail.reason !== 'NotCreated') {
    const reason = health === 'Unknown' ? 'HealthUnknown' : health;
    events.push({ type: health === 'Healthy' ? 'Normal' : 'Warning', reason, message: detail.message });
  }
  const formerId = previous?.detail.clusterId;
  const wasMoved = record.other?.role === 'Source' && record.other.clusterId === formerId;
  if (formerId && formerId !== detail.clusterId && !wasMoved && record.lineage?.formerClusterId !== formerId) {
    const message = `The members now report cluster ID ${detail.clusterId}, not ${formerId}. This is a different etcd, with different data`;
    events.push({ type: 'Warning', reason: 'ClusterIdChanged', message });
  }
  const failure = findCondition(detail.conditions, STATUS_HOOK_CONDITION);
  if (failure && !findCondition(previous?.detail.conditions, STATUS_HOOK_CONDITION)) {
    events.push({ type: 'Warning', reason: failure.reason, message: failure.message });
  }
  return events;
}
