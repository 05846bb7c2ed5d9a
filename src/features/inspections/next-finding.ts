import type { NewEvent } from '../../api/cluster-status.js';
import type { FindingRecord } from '../../core/findings/finding.entity.js';
import type { FindingKey } from '../../core/findings/finding.store.js';
import { sameJson } from '../../lib/json.js';
import { storableText } from '../../lib/words.js';
import type { InspectionResult } from './inspection.js';

/** Whether the next finding would say nothing new. */
export function repeatsFinding(verdict: InspectionResult, previous: FindingRecord | undefined): boolean {
  const { severity, message, remedy = '', members = [], details = null } = verdict;
  return (
    severity === previous?.severity &&
    storableText(message) === previous.message &&
    storableText(remedy) === previous.remedy &&
    (severity === 'unknown' || members.join() === previous.members.join()) &&
    sameJson(details, previous.details)
  );
}

export function nextFinding(
  { clusterUid, type }: FindingKey,
  previous: FindingRecord | undefined,
  verdict: InspectionResult,
  now: Date,
): FindingRecord {
  const { severity, message, remedy = '', members = [], details = null } = verdict;
  const isUnknown = severity === 'unknown';
  return {
    clusterUid,
    type,
    severity,
    knownSeverity: isUnknown ? (previous?.knownSeverity ?? null) : severity,
    message: storableText(message),
    remedy: storableText(remedy),
    members: isUnknown ? (previous?.members ?? []) : members,
    details,
    failures: (previous?.failures ?? 0) + Number(isUnknown),
    since: previous?.severity === severity ? previous.since : now,
    unwellSince: severity === 'ok' ? null : (previous?.unwellSince ?? (isUnknown ? null : now)),
    checkedAt: now,
  };
}

/** A first result makes no event. Nor do health, alarms and sync, whose events the poller and the engine record. */
export function eventFor(
  previous: FindingRecord | undefined,
  { type, knownSeverity, message }: FindingRecord,
): NewEvent | undefined {
  const isChanged = previous?.knownSeverity && previous.knownSeverity !== knownSeverity;
  if (!isChanged || ['healthy', 'alarm', 'sync'].includes(type)) return undefined;
  return knownSeverity === 'ok'
    ? { type: 'Normal', reason: 'FindingCleared', message: `${type}: ${message}` }
    : { type: 'Warning', reason: 'FindingOpened', message: `${type} (${knownSeverity}): ${message}` };
}
