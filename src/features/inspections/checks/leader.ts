import { isWarningOrCritical } from '../../../api/severity.js';
import { count, formatSpan } from '../../../lib/words.js';
import { ok, type Inspection } from '../inspection.js';
import { ELECTION_ROUNDS } from '../metrics-window.js';
import { withoutMetrics } from './without-metrics.js';

/** As in etcd's own alert. */
const TOO_MANY_CHANGES = 4;

export const leader: Inspection = {
  cost: 'light',
  async inspect(check) {
    const metrics = await check.metrics();
    if (metrics.memberIds.length === 0) return withoutMetrics(metrics);
    const { leaderChanges, rounds } = metrics;
    const message = `${count(leaderChanges, 'change')} of leader in the last ${formatSpan(Math.max(rounds, 1) * check.roundMs)}.`;
    if (leaderChanges >= TOO_MANY_CHANGES) {
      const remedy =
        'Unless someone moved it, a slow disk, a slow network or too little CPU is the cause. See the inspections "disk" and "network".';
      return { severity: 'warning', message, remedy, details: { leaderChanges } };
    }
    // A window that has only just begun is too short to clear the finding.
    return rounds < ELECTION_ROUNDS && isWarningOrCritical(check.previous?.knownSeverity)
      ? undefined
      : ok(message, { leaderChanges });
  },
};
