import { memberNameOf } from '../../../api/cluster-status.js';
import { alarmsOf } from '../../../clients/etcd/alarms.js';
import { areWritesStopped } from '../../../core/inventory/clusters/cluster.entity.js';
import { listOf } from '../../../lib/words.js';
import { idsOf, maintenanceCommand, ok, type CheckContext, type Inspection } from '../inspection.js';

function remedyFor(alarm: string, check: CheckContext): string {
  const { operation } = check.cluster;
  if (alarm === 'NOSPACE' && operation?.type === 'Move' && areWritesStopped(check.cluster))
    return `A move has raised it. Let that end, or run "etcdhub operation cancel ${operation.id}".`;
  if (alarm === 'NOSPACE') return `${maintenanceCommand(check, 'reclaim-space')}.`;
  const how = check.offers('ReplaceMember') ? `, with "etcdhub replace-member ${check.name} MEMBER --keep-volume"` : '';
  if (!check.members.some(({ alarms }) => alarms.includes(alarm))) {
    const clear = check.offers('ReplaceMember') ? 'That clears the alarm. If all agree' : 'Once all agree';
    return `The inspection consistency names the member whose data differs. Replace it${how}. ${clear}, run "etcdctl alarm disarm".`;
  }
  return `Replace the member${how}. Clear the alarm only once it is gone.`;
}

export const alarm: Inspection = {
  cost: 'free',
  inspect(check) {
    const alarmed = check.members.filter(({ alarms }) => alarms.length > 0);
    const kinds = alarmsOf({ members: alarmed, clusterAlarms: check.reading.detail.clusterAlarms }).sort();
    // The alarms come with each member's status.
    if (!check.members.some(({ version }) => version)) return { severity: 'unknown', message: 'No member answers.' };
    if (kinds.length === 0) return ok('No alarm is raised.');
    const raised = kinds.map((kind) => {
      const owners = alarmed.filter(({ alarms }) => alarms.includes(kind)).map(memberNameOf);
      return owners.length > 0 ? `${kind} on ${listOf(owners)}` : `${kind}, which names no present member`;
    });
    return {
      severity: 'critical',
      message: `etcd refuses writes, for the alarm ${raised.join(', and ')}.`,
      remedy: kinds.map((kind) => remedyFor(kind, check)).join(' '),
      members: idsOf(alarmed),
    };
  },
};
