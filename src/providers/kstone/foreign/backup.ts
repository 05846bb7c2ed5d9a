import { scheduleSpecSchema } from '../../../api/backup-schedule.js';
import { findProblems, withoutNulls } from '../../../api/validation.js';
import { describeProblem } from '../../../lib/errors.js';
import { parseJson, type JsonObject } from '../../../lib/json.js';
import { backupSettingsSchema, periodicTemplateOf, storeOf, timeoutOf } from '../../operator-kit/backup-settings.js';

/** The schedule's spec, unless the annotation cannot become one, and what its author should know. */
export interface ParsedBackupAnnotation {
  spec?: JsonObject;
  remarks: string[];
}

function noSchedule(cause: string): ParsedBackupAnnotation {
  return { remarks: [`${cause} No backups are scheduled for it.`] };
}

/** Reads kstone's `backup` annotation, for the cluster of this name. */
export function readBackupAnnotation(json: string, cluster: unknown, enabled: boolean): ParsedBackupAnnotation {
  const value = withoutNulls(parseJson(json));
  const [malformed] = findProblems(backupSettingsSchema, value);
  if (malformed) return noSchedule(value ? `Cannot be read: ${describeProblem(malformed)}` : 'Is not a JSON object.');
  const annotation = backupSettingsSchema.parse(value);
  const [store, policy] = [storeOf(annotation), annotation.backupPolicy];
  if (typeof store === 'string') return noSchedule(store);
  if (!policy?.backupIntervalInSecond)
    return noSchedule('Has no backupIntervalInSecond. Take a single backup with: etcdhub backup create.');

  const spec = withoutUndefined({
    schedule: `@every ${policy.backupIntervalInSecond}s`,
    backupTemplate: {
      source: { cluster },
      destination: { objectURLTemplate: periodicTemplateOf(store.path), ...store.access },
      timeout: timeoutOf(policy),
    },
    retention: policy.maxBackups ? { keep: policy.maxBackups } : undefined,
    paused: enabled ? undefined : true,
  });
  const [problem] = findProblems(scheduleSpecSchema, spec);
  if (problem) return noSchedule(`Cannot become a schedule: ${describeProblem(problem)}`);
  const paused = 'Becomes a paused schedule, since featureGates does not have backup=true.';
  return { spec, remarks: [...(enabled ? [] : [paused]), ...(store.remark ? [store.remark] : [])] };
}

function withoutUndefined(value: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(value)) as JsonObject;
}
