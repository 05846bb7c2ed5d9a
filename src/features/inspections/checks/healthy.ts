import { memberNameOf, type MemberStatus } from '../../../api/cluster-status.js';
import { describeKeptVolumes } from '../../../core/inventory/clusters/kept-volumes.js';
import { presentSpread } from '../../../core/inventory/clusters/spread-view.js';
import { sentence } from '../../../lib/words.js';
import { idsOf, ok, type CheckContext, type Inspection, type InspectionResult } from '../inspection.js';

/** Remedies for an imported cluster that the hub cannot see, by the reading's reason. */
const UNREACHABLE_IMPORT_REMEDIES: Record<string, string> = {
  EtcdTaken: 'Correct the connection, or ask an admin of the whole hub to apply the import.',
  TLSFailed: "Correct the certificates in the cluster's Secret, or connection.serverName.",
  LoginFailed: "Correct the login in the cluster's Secret, and give that user etcd's root role.",
};

const UNREACHABLE_MANAGED_REMEDIES: Record<string, string> = {
  LoginFailed: "Put the login of a user with etcd's root role in a Secret, and name it in spec.auth.secretRef.",
};

function unreachableVerdict({ cluster, reading: { detail } }: CheckContext): InspectionResult {
  const viaContext = cluster.context !== null && !cluster.spec.connection?.endpoints;
  const remedy = viaContext
    ? `The cluster may be well. Check the context with "etcdhub context list", and then the pods. If the context is lost, see "etcdhub failover --help".`
    : 'Check that the members run, and that the hub has a route to them.';
  const message = `The hub cannot see the cluster: ${sentence(detail.message)}`;
  const remedies = cluster.spec.connection ? UNREACHABLE_IMPORT_REMEDIES : UNREACHABLE_MANAGED_REMEDIES;
  return { severity: 'unknown', message, remedy: remedies[detail.reason] ?? remedy };
}

/** A member's successor is no use in a context that is cut off or gone. */
function remedyForDown(check: CheckContext, down: MemberStatus[]): string {
  const { cluster, name, members } = check;
  const contexts = presentSpread(cluster, members, true).spread?.contexts ?? [];
  const silent = contexts.find(({ voters, healthy }) => voters > 0 && healthy === 0);
  const replace = check.offers('ReplaceMember')
    ? `run "etcdhub replace-member ${name} ${down.map(memberNameOf)[0]}"`
    : 'remove it from etcd and add a new member';
  const ofMember = `Find out from its log why it is down, and stop no other member meanwhile. If its node or disk will not return, ${replace}.`;
  if (!silent) return ofMember;
  const ofContext = `No member in context ${silent.context} is healthy. Check that context, and its links to the others. If it is gone for good, give its voters to others in spec.spread.`;
  return `${ofContext} If the context is well, the member is at fault. ${ofMember}`;
}

export const healthy: Inspection = {
  cost: 'free',
  inspect(check) {
    const { cluster, name, reading, members } = check;
    const { message, reason, faultTolerance = 0 } = reading.detail;
    if (reading.health === 'Unknown') return unreachableVerdict(check);
    if (reading.health === 'Unavailable') {
      const lastResort = check.offers('RecoverQuorum')
        ? `see "etcdhub recover-quorum ${name} --dry-run"`
        : 'restore a backup';
      const remedy = [
        'Bring the members back on their own volumes, which loses nothing.',
        ...describeKeptVolumes(cluster),
        `If a majority is gone for good, ${lastResort}.`,
      ].join(' ');
      return { severity: 'critical', message: sentence(message), remedy };
    }
    if (reason === 'ForeignMember') {
      const remedy =
        'The hub reads nothing from it, but applications may. Take it out of the endpoints or the selector.';
      return { severity: 'warning', message: sentence(message), remedy };
    }
    if (reason !== 'MemberUnhealthy') return ok(reason === 'Healthy' ? sentence(message) : 'Every member answers.');
    const down = members.filter((member) => !member.healthy);
    return {
      severity: 'warning',
      message: `${sentence(message)} Further failures that it survives: ${faultTolerance}.`,
      remedy: remedyForDown(check, down),
      members: idsOf(down),
    };
  },
};
