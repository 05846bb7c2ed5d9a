import { memberNameOf } from '../../../api/cluster-status.js';
import { maintenancePolicyOf } from '../../../api/maintenance.js';
import { isFragmented, unusedBytesOf } from '../../../core/operations/fragmentation.js';
import { formatBytes } from '../../../lib/words.js';
import { idsOf, isFaultyMemberUnseen, maintenanceCommand, ok, type Inspection } from '../inspection.js';

export const fragmentation: Inspection = {
  cost: 'free',
  intervalMs: ({ roundMs }) => roundMs,
  inspect(check) {
    const { spec } = check.cluster;
    const measured = check.members
      .filter(({ dbSizeBytes }) => dbSizeBytes)
      .sort((a, b) => unusedBytesOf(b) - unusedBytesOf(a));
    const fragmented = measured.filter((member) => isFragmented(member, maintenancePolicyOf(spec)));
    const worst = fragmented[0] ?? measured[0];
    if (!worst) return undefined;
    const message = `${memberNameOf(worst)} has ${formatBytes(unusedBytesOf(worst))} unused in a file of ${formatBytes(worst.dbSizeBytes ?? 0)}.`;
    if (fragmented.length === 0)
      return isFaultyMemberUnseen(check, ({ dbSizeBytes }) => dbSizeBytes) ? undefined : ok(message);
    const otherwise = spec.maintenance?.window ? 'wait for the maintenance window' : 'set spec.maintenance.window';
    return {
      severity: 'warning',
      message,
      remedy: `${maintenanceCommand(check, 'defragment')}, or ${otherwise}.`,
      members: idsOf(fragmented),
    };
  },
};
