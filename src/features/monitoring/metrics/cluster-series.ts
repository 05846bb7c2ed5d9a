import { healthSchema, memberNameOf, type MemberStatus } from '../../../api/cluster-status.js';
import type { EtcdCluster } from '../../../api/cluster.js';
import { findCondition } from '../../../api/conditions.js';
import type { InspectionType } from '../../../api/inspection-settings.js';
import type { Finding } from '../../../api/inspection.js';
import type { PrefixFigures } from '../../inspections/index.js';
import type { Exposition, MetricFamily, SeriesLabels } from './exposition.js';

function family(name: string, help: string): MetricFamily {
  return { name: `etcdhub_${name}`, help, type: name.endsWith('_total') ? 'counter' : undefined };
}

const INFO = family('cluster_info', 'Always 1. It carries the provider and the phase.');
const HEALTH = family('cluster_health', '1 for the health that the cluster has, and 0 for the others.');
const READY = family('cluster_ready', 'Whether the condition Ready is true.');
const OBSERVED = family('cluster_observed_timestamp_seconds', 'When it was last polled.');
const TOLERANCE = family('cluster_fault_tolerance', 'The further member failures that it survives.');
const CONTEXT_TOLERANCE = family(
  'cluster_context_fault_tolerance',
  'The further contexts that a spread cluster may lose.',
);
const REVISION = family('cluster_revision', 'The highest revision of any member.');
const QUOTA = family('cluster_quota_bytes', 'The quota of its fullest member.');
const FULL_AT = family('cluster_full_timestamp_seconds', 'When it will reach its quota, if it is growing.');
const BACKUP = family('cluster_last_backup_timestamp_seconds', 'When its last good backup was taken.');
const EXPIRY = family('cluster_certificate_expiry_timestamp_seconds', 'When the first of its certificates expires.');
const MEMBER_INFO = family('member_info', "Always 1. It carries the member's ID, role and version.");
const MEMBER_HEALTHY = family('member_healthy', 'Whether the member is healthy.');
const MEMBER_SIZE = family('member_db_size_bytes', 'The size of its database file.');
const MEMBER_IN_USE = family('member_db_size_in_use_bytes', 'How much of that file is in use.');
const MEMBER_LATENCY = family('member_status_latency_seconds', "The round trip of the hub's status call.");
const FINDING = family('finding', '1 for each finding that is not ok.');
const KEYS = family('prefix_keys', 'The keys under a prefix.');
const WRITES = family('prefix_writes_total', 'The keys that were put or deleted under a prefix.');

/** The findings whose details make series. */
export const DETAILED_TYPES: InspectionType[] = ['space', 'certificates', 'request'];

export function detailOf<Value = number>(findings: Finding[], type: InspectionType, name: string): Value | undefined {
  return findings.find((finding) => finding.type === type)?.details?.[name] as Value | undefined;
}

function secondsOf(time: string | undefined): number {
  return Date.parse(time ?? '') / 1000;
}

/** etcd does not make names unique, so members that share one go by their IDs. */
export function memberLabelOf(member: MemberStatus, members: MemberStatus[]): string {
  return members.filter(({ name }) => name === member.name).length === 1 ? memberNameOf(member) : member.id;
}

function addMembers(out: Exposition, clusterLabels: SeriesLabels, members: MemberStatus[]): void {
  for (const member of members) {
    const { id, role, version = '', latencyMs = NaN } = member;
    const labels = { ...clusterLabels, member: memberLabelOf(member, members) };
    out.add(MEMBER_INFO, { ...labels, id, role, version }, 1);
    out.add(MEMBER_HEALTHY, labels, member.healthy);
    out.add(MEMBER_SIZE, labels, member.dbSizeBytes);
    out.add(MEMBER_IN_USE, labels, member.dbSizeInUseBytes);
    out.add(MEMBER_LATENCY, labels, Math.round(latencyMs * 10) / 10_000);
  }
}

export function addClusterSeries(out: Exposition, { metadata, status }: EtcdCluster, findings: Finding[]): void {
  const labels = { namespace: metadata.namespace, cluster: metadata.name, context: status.placement.context ?? '' };
  out.add(INFO, { ...labels, provider: status.placement.provider, phase: status.phase }, 1);
  for (const health of healthSchema.options) out.add(HEALTH, { ...labels, health }, health === status.health);
  out.add(READY, labels, findCondition(status.conditions, 'Ready')?.status === 'True');
  out.add(OBSERVED, labels, secondsOf(status.observedAt));
  out.add(BACKUP, labels, secondsOf(status.lastBackup?.time));
  out.add(QUOTA, labels, detailOf(findings, 'space', 'quotaBytes'));
  out.add(FULL_AT, labels, secondsOf(detailOf<string>(findings, 'space', 'fullAt')));
  out.add(EXPIRY, labels, secondsOf(detailOf<string>(findings, 'certificates', 'expires')));
  for (const { type, severity } of findings) if (severity !== 'ok') out.add(FINDING, { ...labels, type, severity }, 1);
  for (const { prefix, keys, puts, deletes } of detailOf<PrefixFigures[]>(findings, 'request', 'prefixes') ?? []) {
    out.add(KEYS, { ...labels, prefix }, keys);
    out.add(WRITES, { ...labels, prefix, operation: 'put' }, puts);
    out.add(WRITES, { ...labels, prefix, operation: 'delete' }, deletes);
  }
  // Unknown values have no series, so that no graph goes on showing an old figure.
  if (status.health === 'Unknown') return;
  out.add(TOLERANCE, labels, status.faultTolerance);
  out.add(CONTEXT_TOLERANCE, labels, status.contextFaultTolerance);
  out.add(REVISION, labels, Math.max(0, ...status.members.map(({ revision = 0 }) => revision)) || undefined);
  addMembers(out, labels, status.members);
}
