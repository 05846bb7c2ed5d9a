import { INSPECTION_TYPES, isSwitchedOn, needsReachableMember } from '../../api/inspection-settings.js';
import type { Finding } from '../../api/inspection.js';
import { compareSeverities, isWarningOrCritical } from '../../api/severity.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import type { FindingRecord } from './finding.entity.js';

type Staleness = Pick<Finding, 'message' | 'remedy' | 'since'>;

/** Why a stored finding no longer holds, or `undefined` if it holds. Findings are only as fresh as the polls. */
function stalenessOf({ reading }: ClusterRecord, { type }: FindingRecord, now: Date): Staleness | undefined {
  if (reading && now > reading.staleAt) {
    const message = `The cluster has not been polled since ${reading.observedAt.toISOString()}.`;
    const remedy = 'Check that a hub is running the fleet, and look at its log.';
    return { message, remedy, since: reading.staleAt.toISOString() };
  }
  if (reading?.health !== 'Unknown' || !needsReachableMember(type)) return undefined;
  const { conditions, healthChangedAt } = reading.detail;
  const since = conditions.find((one) => one.type === 'EtcdAvailable')?.lastTransitionTime ?? healthChangedAt;
  return { message: 'The hub cannot see the cluster.', remedy: 'See the inspection "healthy".', since };
}

function presentFinding(finding: FindingRecord, staleness: Staleness | undefined): Finding {
  const { type, severity, message, remedy, since, details } = finding;
  if (staleness) {
    const lastKnown = isWarningOrCritical(severity) ? ` It was last ${severity}: ${message}` : '';
    return { type, severity: 'unknown', ...staleness, message: staleness.message + lastKnown };
  }
  const members = finding.members.length > 0 ? finding.members : undefined;
  return { type, severity, message, remedy, since: since.toISOString(), members, details: details ?? undefined };
}

/** Returns the findings worst first. */
export function presentFindings(cluster: ClusterRecord, stored: FindingRecord[], now: Date): Finding[] {
  return INSPECTION_TYPES.filter((type) => isSwitchedOn(cluster.spec, type))
    .flatMap((type) => stored.find((finding) => finding.type === type) ?? [])
    .map((finding) => presentFinding(finding, stalenessOf(cluster, finding, now)))
    .sort((a, b) => compareSeverities(a.severity, b.severity));
}
