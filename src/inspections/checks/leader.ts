import { isTrouble } from '../../resources/severity.js';
import { count, formatSpan } from '../../support/words.js';
import { ok, type Inspection } from '../inspection.js';
import { ELECTION_ROUNDS } from '../metrics-window.js';
import { withoutMetrics } from './without-metrics.js';

/** As in etcd's own alert. */
const TOO_MANY = 4;

export const leader: Inspection = {
  cost: 'light',
  async inspect(scene) {
    const metrics = await scene.metrics();
    if (metrics.memberIds.length === 0) return withoutMetrics(metrics);
    const { leaderChanges, rounds } = metrics;
    const message = `${count(leaderChanges, 'change')} of leader in the last ${formatSpan(Math.max(rounds, 1) * scene.roundMs)}.`;
    if (leaderChanges >= TOO_MANY) {
      const remedy =
        'Unless someone moved it, a slow disk, a slow network or too little CPU is the cause. See the inspections "disk" and "network".';
      return { severity: 'warning', message, remedy, details: { leaderChanges } };
    }
    // A window that has only just begun is too short to clear it.
    return rounds < ELECTION_ROUNDS && isTrouble(scene.previous?.knownSeverity)
      ? undefined
      : ok(message, { leaderChanges });
  },
};
