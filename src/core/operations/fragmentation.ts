import type { MemberStatus } from '../../api/cluster-status.js';
import type { MaintenancePolicy } from '../../api/maintenance.js';
import { compareQuantities } from '../../lib/quantity.js';

/** Before 3.4, a member does not say how much is in use. */
export function unusedBytesOf({ dbSizeBytes = 0, dbSizeInUseBytes }: MemberStatus): number {
  return dbSizeInUseBytes ? dbSizeBytes - dbSizeInUseBytes : 0;
}

export function isFragmented(member: MemberStatus, { minUnused, minUnusedPercent }: MaintenancePolicy): boolean {
  const unused = unusedBytesOf(member);
  const enough =
    compareQuantities(unused, minUnused) >= 0 && unused * 100 >= minUnusedPercent * (member.dbSizeBytes ?? 0);
  return member.role !== 'Learner' && unused > 0 && enough;
}
