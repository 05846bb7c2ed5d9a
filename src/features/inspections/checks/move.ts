import { alarmsOf } from '../../../clients/etcd/alarms.js';
import { describePlace, type SourcePlacement } from '../../../core/inventory/clusters/placement.js';
import { ok, type CheckContext, type Inspection, type InspectionResult } from '../inspection.js';

async function inspectSource(check: CheckContext, source: SourcePlacement): Promise<InspectionResult | undefined> {
  const release = `"etcdhub release ${check.name}"`;
  if (source.stopped || source.lost)
    return ok(`The data in ${describePlace(source.spec)} is kept until you run ${release}.`);
  const { members, clusterId, clusterAlarms } = await check.observeSource(source);
  const answering = clusterId === source.clusterId ? members.filter(({ revision }) => revision !== undefined) : [];
  // A critical finding about the source still holds after the source has been shut down.
  if (answering.length === 0 && check.previous?.severity === 'critical') return undefined;
  if (answering.length === 0)
    return ok(`The source of the move does not answer. If it has been shut down, run ${release}.`);
  const revision = Math.max(...answering.map((member) => member.revision ?? 0));
  const takesWrites = !alarmsOf({ members: answering, clusterAlarms }).includes('NOSPACE');
  const faults = [
    revision !== source.revision &&
      `has gone from revision ${source.revision} to ${revision}, and the cluster has none of those changes`,
    takesWrites && 'has lost its alarm, and takes writes',
  ].filter(Boolean);
  if (faults.length > 0) {
    const changes = `"etcdctl watch --prefix '' --rev ${source.revision + 1}" on the source lists its changes`;
    const remedy = `Point whatever still uses it at the cluster. ${changes}. Then shut it down, and run ${release}.`;
    return { severity: 'critical', message: `Since the move, its source ${faults.join('. It ')}.`, remedy };
  }
  if (source.spec.connection)
    return ok(`The source of the move is unchanged, at revision ${revision}, and refuses writes.`);
  return {
    severity: 'warning',
    message: 'The source of the move could not be stopped, and still serves reads.',
    remedy: `Run ${release}.`,
  };
}

export const move: Inspection = {
  cost: 'light',
  appliesTo: ({ other, operation }) => Boolean(other) && operation?.type !== 'Move' && operation?.type !== 'Failover',
  inspect(check) {
    const { other } = check.cluster;
    if (!other) return undefined;
    if (other.role === 'Source') return inspectSource(check, other);
    const message =
      other.role === 'Bridged'
        ? `A move has ended with members on their way to context ${other.aim.home}.`
        : `A move that was undone has left objects in ${describePlace(other.spec)}.`;
    const remedy = `The hub goes on with it. "etcdhub status ${check.name}" shows what it waits for.`;
    return { severity: 'warning', message, remedy };
  },
};
