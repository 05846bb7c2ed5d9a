import type { ClusterEvent } from '../../resources/cluster-status.js';
import type { EtcdCluster } from '../../resources/cluster.js';
import { count, listOf } from '../../support/words.js';
import { Api, isNotFound, type ServerOptions } from '../api.js';
import { CommandError, EXIT, usageError } from '../exit.js';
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

function describeCluster(cluster: EtcdCluster, events: ClusterEvent[]): string {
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

async function withNamesakes(api: Api, name: string, notFound: Error): Promise<Error> {
  const found = (await api.listAll<EtcdCluster>('/clusters', { search: `/${name}` })).map(({ metadata }) => metadata);
  const namesakes = found.filter((one) => one.name === name).map((one) => `${one.namespace}/${name}`);
  return namesakes.length > 0 ? new CommandError(`${notFound.message} Did you mean ${listOf(namesakes)}?`) : notFound;
}

export async function status(words: string[], options: StatusOptions): Promise<number> {
  const { plural, names } = words.length > 1 ? splitKind(words) : { plural: 'clusters', names: words };
  if (plural !== 'clusters' || !names[0] || names.length > 1) throw usageError('Name one cluster: etcdhub status NAME');
  const name = parseName(names[0], options.namespace);
  const path = pathOf({ plural, ...name });
  const api = new Api(options);
  const cluster = await api.call<EtcdCluster>('GET', path).catch(async (error: unknown) => {
    throw isNotFound(error) ? await withNamesakes(api, name.name, error as Error) : error;
  });
  if (options.output === 'table') print(describeCluster(cluster, await api.listAll(`${path}/events`)));
  else await printData(options.output, cluster);
  return cluster.status.health === 'Healthy' ? EXIT.ok : EXIT.notReady;
}
