import type { ClusterEvent } from '../../resources/cluster-status.js';
import type { EtcdCluster } from '../../resources/cluster.js';
import { count } from '../../support/words.js';
import { Api, type ServerOptions } from '../api.js';
import { EXIT, usageError } from '../exit.js';
import { formatAge, formatTable, print, printData, type OutputFormat } from '../output.js';
import { eventTable, memberTable } from '../tables.js';
import { parseName, pathOf, splitKind } from '../targets.js';

export interface StatusOptions extends ServerOptions {
  namespace?: string;
  output: OutputFormat;
}

const RECENT_EVENTS = 5;

function verdictOf({ metadata, status }: EtcdCluster): string {
  const { health, faultTolerance, observedAt } = status;
  const hasQuorum = health === 'Healthy' || health === 'Degraded';
  const margin = faultTolerance
    ? `survives ${count(faultTolerance, 'more failure')}`
    : 'would not survive another failure';
  const polled = observedAt ? `polled ${formatAge(observedAt)} ago` : 'not polled yet';
  return `${metadata.namespace}/${metadata.name} is ${health}${hasQuorum ? ` and ${margin}` : ''} (${polled})`;
}

export function describeCluster(cluster: EtcdCluster, events: ClusterEvent[]): string {
  const { spec, status, metadata } = cluster;
  const facts = [
    ['Phase:', status.phase],
    ['Provider:', status.placement.provider],
    ['Context:', status.placement.context],
    ['Target namespace:', spec.targetNamespace],
    ['Edited through:', metadata.managedBy && 'its custom resource in the hub cluster'],
    ['Cluster ID:', status.clusterId],
    ['Endpoints:', status.endpoints.join(', ')],
    ...Object.entries(status.providerStatus).map(([name, value]) => [`${name}:`, value]),
  ];
  const conditions = status.conditions.map(({ type, status: value, reason, message }) => [
    type,
    value,
    reason,
    message,
  ]);
  const sections = [
    verdictOf(cluster),
    formatTable(facts.filter(([, value]) => value)),
    status.members.length > 0 && memberTable(status.members),
    formatTable([['CONDITION', 'STATUS', 'REASON', 'MESSAGE'], ...conditions]),
    events.length > 0 && eventTable(events.slice(-RECENT_EVENTS)),
  ];
  return sections.filter(Boolean).join('\n\n');
}

export async function status(words: string[], options: StatusOptions): Promise<number> {
  const { plural, names } = words.length > 1 ? splitKind(words) : { plural: 'clusters', names: words };
  if (plural !== 'clusters' || !names[0] || names.length > 1) throw usageError('Name one cluster: etcdhub status NAME');
  const path = pathOf({ plural, ...parseName(names[0], options.namespace) });
  const api = new Api(options);
  const cluster = await api.call<EtcdCluster>('GET', path);
  if (options.output === 'table') print(describeCluster(cluster, await api.listAll(`${path}/events`)));
  else await printData(options.output, cluster);
  return cluster.status.health === 'Healthy' ? EXIT.ok : EXIT.notReady;
}
