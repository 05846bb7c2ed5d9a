import type { Inspection } from '../inspection.js';

export const lineage: Inspection = {
  cost: 'free',
  appliesTo: (cluster) => cluster.lineage?.previous !== undefined,
  inspect({ cluster, name }) {
    const { namespace, lastBackup } = cluster;
    const previous = cluster.lineage?.previous;
    if (!previous) return undefined;
    const kept = previous.lastBackup;
    const copy = kept
      ? `The last good backup of the earlier data is ${kept.name}, from ${kept.time}. Retention leaves it alone.`
      : 'The hub has no good backup of the earlier data.';
    const target = `--as NAME --context ${cluster.context ?? 'CONTEXT'}`;
    const restore = kept && `To get the earlier data back, run "etcdhub restore ${namespace}/${kept.name} ${target}".`;
    const accept = lastBackup
      ? `run "etcdhub backup accept ${namespace}/${lastBackup.name}"`
      : `run "etcdhub backup create ${name}", and then "etcdhub backup accept" on that backup`;
    return {
      severity: 'critical',
      message: `The cluster's data changed, and not through the hub: ${previous.cause}. ${copy}`,
      remedy: [restore, `If the new data is right, ${accept}.`].filter(Boolean).join(' '),
    };
  },
};
