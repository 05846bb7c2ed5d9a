import type { EtcdClusterSet } from '../../resources/cluster-set.js';
import type { ClusterEvent } from '../../resources/cluster-status.js';
import type { EtcdCluster } from '../../resources/cluster.js';
import { findCondition } from '../../resources/conditions.js';
import { count, listOf } from '../../support/words.js';
import { Api, isNotFound, type ServerOptions } from '../api.js';
import { CommandError, EXIT, usageError } from '../exit.js';
import { ago, formatAge, formatTable, print, printData, type OutputFormat } from '../output.js';
import { eventTable, memberTable, peerTable, setMemberTable } from '../tables.js';
import { parseOne, pathOf } from '../targets.js';
import { describeWork, isSound, type Work } from '../work-status.js';

export interface StatusOptions extends ServerOptions {
  namespace?: string;
  output: OutputFormat;
}

const RECENT_EVENTS = 5;
const EDITORS: Record<string, string> = {
  CustomResource: 'its custom resource in the hub cluster',
  EtcdClusterSet: 'its set',
};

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
    ['Last good backup:', status.lastBackup ? `${ago(status.lastBackup.time)} (${status.lastBackup.name})` : 'none'],
    ['Phase:', status.phase],
    ['Operation:', status.operation && `${status.operation.type} (${status.operation.id})`],
    ['Provider:', status.placement.provider],
    ['Context:', status.placement.context],
    ['Target namespace:', spec.targetNamespace],
    ['Edited through:', metadata.managedBy && EDITORS[metadata.managedBy]],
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
    status.peers?.length && peerTable(status.peers),
    formatTable([['CONDITION', 'STATUS', 'REASON', 'MESSAGE'], ...conditions]),
    events.length > 0 && eventTable(events.slice(-RECENT_EVENTS)),
  ];
  return sections.filter(Boolean).join('\n\n');
}

async function setStatus(api: Api, path: string, output: OutputFormat): Promise<number> {
  const set = await api.call<EtcdClusterSet>('GET', path);
  const { metadata, status } = set;
  const ready = findCondition(status.conditions, 'Ready');
  const verdict = `${metadata.namespace}/${metadata.name} is ${ready?.status === 'True' ? '' : 'not '}Ready: ${ready?.message}`;
  if (output !== 'table') await printData(output, set);
  else print(status.clusters.length > 0 ? `${verdict}\n\n${setMemberTable(status.clusters)}` : verdict);
  return ready?.status === 'True' ? EXIT.ok : EXIT.notReady;
}

async function workStatus(api: Api, path: string, output: OutputFormat): Promise<number> {
  const work = await api.call<Work>('GET', path);
  if (output === 'table') print(describeWork(work));
  else await printData(output, work);
  return isSound(work) ? EXIT.ok : EXIT.notReady;
}

async function withNamesakes(api: Api, name: string, notFound: Error): Promise<Error> {
  const called = (found: (EtcdCluster | EtcdClusterSet)[]): string[] =>
    found.filter(({ metadata }) => metadata.name === name).map(({ metadata }) => `${metadata.namespace}/${name}`);
  const namesakes = [
    ...called(await api.listAll<EtcdCluster>('/clusters', { search: `/${name}` })),
    ...called(await api.listAll<EtcdClusterSet>('/clustersets')).map((id) => `"etcdhub status set ${id}"`),
  ];
  return namesakes.length > 0 ? new CommandError(`${notFound.message} Did you mean ${listOf(namesakes)}?`) : notFound;
}

export async function status(words: string[], options: StatusOptions): Promise<number> {
  const target = parseOne(words, options.namespace);
  if (!target) throw usageError('Name one object: etcdhub status [set|backup|schedule|restore] NAME');
  const path = pathOf(target);
  const api = new Api(options);
  if (target.plural === 'clustersets') return setStatus(api, path, options.output);
  if (target.plural !== 'clusters') return workStatus(api, path, options.output);
  const cluster = await api.call<EtcdCluster>('GET', path).catch(async (error: unknown) => {
    throw isNotFound(error) ? await withNamesakes(api, target.name, error as Error) : error;
  });
  if (options.output === 'table') print(describeCluster(cluster, await api.listAll(`${path}/events`)));
  else await printData(options.output, cluster);
  return cluster.status.health === 'Healthy' ? EXIT.ok : EXIT.notReady;
}
