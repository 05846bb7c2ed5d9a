import { memberNameOf } from '../../../api/cluster-status.js';
import { listOf } from '../../../lib/words.js';
import { idsOf, isFaultyMemberUnseen, ok, type Inspection } from '../inspection.js';

export const resources: Inspection = {
  cost: 'light',
  appliesTo: ({ spec }) => !spec.connection?.endpoints,
  inspect(check) {
    const { cluster, members } = check;
    const seen = members.filter((member) => check.clientOf(member));
    const bare = seen.filter((member) => check.clientOf(member)?.target.hasRequests === false);
    if (bare.length === 0) {
      const isUnproven = seen.length === 0 || isFaultyMemberUnseen(check, (member) => seen.includes(member));
      return isUnproven ? undefined : ok('Every member requests memory or CPU.');
    }
    const own =
      'Set spec.pod.resources.requests, which restarts the members one at a time. If the provider has no such field, give the namespace a LimitRange.';
    return {
      severity: 'warning',
      message: `No memory or CPU is requested for ${listOf(bare.map(memberNameOf))}. A node that runs short evicts such pods first.`,
      remedy: cluster.spec.connection ? 'Set the requests where the pods are declared.' : own,
      members: idsOf(bare),
    };
  },
};
