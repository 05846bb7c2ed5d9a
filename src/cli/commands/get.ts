import type { EtcdCluster } from '../../api/cluster.js';
import { quote, suggest } from '../../lib/words.js';
import { Api, ignoreNotFound, type ServerOptions } from '../api.js';
import { backupTable, policyTable, restoreTable, scheduleTable } from '../backup-tables.js';
import { followClusters, type ClusterFilter } from '../cluster-stream.js';
import { CommandError, usageError } from '../exit.js';
import { noneFound, type NamedTable } from '../listing.js';
import {
  apiPathOf,
  collectionPath,
  contextPath,
  fullNameOf,
  isNamespaced,
  parseObjectRef,
  splitKind,
  type Plural,
} from '../object-ref.js';
import { isDataFormat, printData } from '../output.js';
import { checkListable, checkNames, namespaceOf, type ScopeFlags } from '../scope.js';
import { clusterTable, contextTable, providerTable, secretTable, setTable } from '../tables.js';
import { userTable } from '../user-tables.js';
import { checkWatchFlags, listOrWatch, type Listing, type WatchOptions } from '../watching.js';

export interface GetOptions extends ServerOptions, ScopeFlags, WatchOptions, Omit<ClusterFilter, 'names'> {}

type Listed = Exclude<Plural, 'events' | 'operations'>;

const TABLES: Record<Listed, NamedTable<never>> = {
  clusters: clusterTable,
  clustersets: setTable,
  backups: backupTable,
  backupschedules: scheduleTable,
  backuppolicies: policyTable,
  restores: restoreTable,
  users: userTable,
  secrets: secretTable,
  contexts: contextTable,
  providers: providerTable,
};

const CLUSTER_FILTERS = ['context', 'provider', 'health', 'search'] as const;

async function readOne(api: Api, plural: Listed, name: string, namespace: string | undefined): Promise<never> {
  if (isNamespaced(plural)) return api.call('GET', apiPathOf(parseObjectRef(plural, name, namespace)));
  if (plural === 'contexts') return api.call('GET', contextPath(name));
  const providers = await api.listAll<never>('/providers');
  const found = providers.find((provider) => providerTable.nameOf(provider) === name);
  if (found) return found;
  throw new CommandError(`There is no provider ${quote(name)}. ${suggest(name, providers.map(providerTable.nameOf))}`);
}

/** On the first read each named object must exist. On a watch's later reads, a missing object was deleted. */
function namedReader(api: Api, plural: Listed, names: string[], namespace?: string): () => Promise<never[]> {
  let hasRead = false;
  return async () => {
    const reads = names.map((name) => readOne(api, plural, name, namespace));
    const items = await Promise.all(hasRead ? reads.map((read) => read.catch(ignoreNotFound)) : reads);
    hasRead = true;
    return items.filter((item) => item !== undefined);
  };
}

function listingOf(api: Api, plural: Listed, names: string[], options: GetOptions): Listing<never> {
  const table = TABLES[plural];
  if (names.length > 0)
    return { table, ifEmpty: noneFound(plural), read: namedReader(api, plural, names, options.namespace) };
  const { selector: labelSelector, context, provider, health, search } = options;
  const fallback = plural === 'secrets' ? 'default' : undefined;
  const namespace = isNamespaced(plural) ? namespaceOf(options, fallback) : undefined;
  const path = isNamespaced(plural) ? collectionPath(plural, namespace) : `/${plural}`;
  const query = { labelSelector, context, provider, health, search };
  const isFiltered = Object.values(query).some(Boolean);
  const ifEmpty = noneFound(isFiltered ? `matching ${plural}` : plural, namespace);
  return { table, ifEmpty, read: () => api.listAll(path, query) };
}

function withClusterStream(
  api: Api,
  listing: Listing<never>,
  names: string[],
  options: GetOptions,
): Listing<EtcdCluster> {
  const filter = {
    ...options,
    names: names.map((name) => fullNameOf('clusters', parseObjectRef('clusters', name, options.namespace))),
    namespace: names.length > 0 ? undefined : namespaceOf(options),
  };
  const read = (): Promise<EtcdCluster[]> => listing.read();
  return { ...listing, table: clusterTable, follow: (known) => followClusters(api, filter, read, known) };
}

function checkFlags(plural: Plural, names: string[], options: GetOptions): void {
  const filter = CLUSTER_FILTERS.find((flag) => options[flag]);
  if (filter && plural !== 'clusters') throw usageError(`--${filter} is only for clusters. Remove it.`);
  if (filter && names.length > 0) throw usageError(`Give a name or --${filter}, and not both.`);
  if (plural === 'providers' && options.selector) throw usageError('Providers have no labels. Remove --selector.');
  if (plural === 'events' && options.output === 'name') throw usageError('Events have no names. Use another --output.');
  if (plural === 'operations' && names.length > 1) throw usageError('Name one cluster: etcdhub get operations NAME');
  checkWatchFlags(options);
}

export async function get(words: string[], options: GetOptions): Promise<void> {
  const { plural, names } = splitKind(words);
  checkFlags(plural, names, options);
  if (plural === 'operations') return (await import('./operation-list.js')).listOperations(names[0], options);
  if (plural === 'events') return (await import('./events.js')).events(names, { ...options, limit: '0' });
  checkNames(names, isNamespaced(plural) ? options : { selector: options.selector });
  if (names.length === 0) checkListable(plural, options);
  const api = new Api(options);
  const listing = listingOf(api, plural, names, options);
  if (isDataFormat(options.output) && names.length === 1 && !options.watch)
    return printData(options.output, (await listing.read())[0]);
  if (plural === 'clusters') return listOrWatch(withClusterStream(api, listing, names, options), options);
  return listOrWatch(listing, options);
}
