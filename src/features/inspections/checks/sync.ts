import { Reason } from '../../../api/reason.js';
import { sentence } from '../../../lib/words.js';
import { ok, type Inspection } from '../inspection.js';

/** A change that merely waits becomes a finding after this many rounds. */
const GRACE_ROUNDS = 30;

export const sync: Inspection = {
  cost: 'free',
  inspect({ cluster: { progress, spec, operation }, name, now, roundMs }) {
    const { synced, blocked } = progress;
    if (spec.paused) return ok('The cluster is paused, so the hub changes nothing.');
    if (!synced) return undefined;
    if (synced.status === 'True' || synced.reason === Reason.MoveUnfinished)
      return ok('The spec has been carried out.');
    if (synced.reason === Reason.ContextUnreachable) return { severity: 'unknown', message: sentence(synced.message) };
    const isLate = !operation && now - Date.parse(synced.lastTransitionTime) > GRACE_ROUNDS * roundMs;
    if (!blocked && !isLate) return ok('A change is being carried out.');
    return {
      severity: 'warning',
      message: `The hub cannot carry out the spec (${synced.reason}): ${sentence(synced.message)}`,
      remedy: `Remove the cause, or revert the last change. "etcdhub status ${name}" shows the latest events.`,
    };
  },
};
