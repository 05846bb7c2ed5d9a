import { faultTolerance, votersAmong } from '../../../clients/etcd/quorum.js';
import { count } from '../../../lib/words.js';
import { ok, type Inspection } from '../inspection.js';

export const size: Inspection = {
  cost: 'free',
  inspect({ cluster: { spec }, members }) {
    // A cluster that grows, shrinks or replaces a member passes through even sizes.
    const voters = spec.size ?? votersAmong(members).length;
    if (voters === 0) return undefined;
    const survives = `${count(voters, 'voter')} can lose ${faultTolerance(voters, voters)}`;
    if (voters % 2 === 1) return ok(`${survives}.`);
    const remedy = spec.size ? `Set spec.size to ${voters + 1} or ${voters - 1}.` : 'Add a member, or remove one.';
    return { severity: 'warning', message: `${survives}, which is no more than ${voters - 1} could.`, remedy };
  },
};
