import type { Labels } from '../../../api/metadata.js';
import type { BackupState, ScheduleRecord } from '../../backups/index.js';
import type { InspectionResult } from '../inspection.js';

const REGION_LABELS = ['topology.kubernetes.io/region', 'region'];

function regionIn(labels: Labels): string | undefined {
  return REGION_LABELS.map((key) => labels[key]).find(Boolean);
}

/** A label comes first, since a store that is not Amazon's often takes any region. */
function regionOf({ labels, spec }: ScheduleRecord): string | undefined {
  return regionIn(labels) ?? spec.backupTemplate.destination.region;
}

/** Warns only if every schedule is known to store in the cluster's own region. */
export function regionFaults({ schedules }: Pick<BackupState, 'schedules'>, contextLabels: Labels): InspectionResult[] {
  const [region, running] = [regionIn(contextLabels), schedules.filter(({ spec }) => !spec.paused)];
  if (!region || running.length === 0 || running.some((schedule) => regionOf(schedule) !== region)) return [];
  const message = `Its only backups are in ${region}, where it runs, so losing that region would leave nothing to fail over from.`;
  const remedy = `Add a schedule whose store is in another region. If this store is elsewhere, or is replicated, give the schedule a label region that says so.`;
  return [{ severity: 'warning', message, remedy }];
}
