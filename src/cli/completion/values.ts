import type { EtcdCluster } from '../../api/cluster.js';
import type { Page } from '../../api/listing.js';
import type { ObjectName } from '../../api/metadata.js';
import { Api, type RequestQuery } from '../api.js';
import { readLogins } from '../logins.js';
import {
  apiPathOf,
  collectionPath,
  idOf,
  isNamespaced,
  parseObjectRef,
  pluralOf,
  splitKind,
  type ObjectRef,
  type Plural,
} from '../object-ref.js';
import type { TypedLine } from './typed-line.js';

/** Short, since the user is waiting at the keyboard. */
const TIMEOUT_MS = 1000;

function get<Reply>({ values }: TypedLine, path: string, query?: RequestQuery): Promise<Reply> {
  const { server = process.env.ETCDHUB_SERVER, token = process.env.ETCDHUB_TOKEN } = values;
  return new Api({ server, token }, AbortSignal.timeout(TIMEOUT_MS)).call('GET', path, { query });
}

async function firstPage<Item>(line: TypedLine, path: string, query?: RequestQuery): Promise<Item[]> {
  return (await get<Page<Item>>(line, path, { limit: '1000', ...query })).items;
}

async function objectsIn(line: TypedLine, plural: ObjectRef['plural'], namespace?: string): Promise<ObjectName[]> {
  const items = await firstPage<{ metadata: ObjectName }>(line, collectionPath(plural, namespace));
  return items.map(({ metadata }) => metadata);
}

/** Names as the command takes them: `NAMESPACE/NAME`, or a bare name in the implied namespace. */
async function objectNames(line: TypedLine, plural: ObjectRef['plural'], typed: string): Promise<string[]> {
  const typedNamespace = /^([^/]+)\//.exec(typed)?.[1];
  const implied = line.values.namespace ?? 'default';
  const namespace = typedNamespace ?? line.values.namespace ?? (plural === 'secrets' ? implied : undefined);
  const objects = await objectsIn(line, plural, namespace);
  return objects.map((object) => (!typedNamespace && object.namespace === implied ? object.name : idOf(object)));
}

/** The names in the namespace of the command's first argument, for a flag that refers to an object there. */
async function namesInSameNamespace(line: TypedLine, plural: ObjectRef['plural']): Promise<string[]> {
  const namespace = /^([-a-z0-9]+)\/[^/]+$/.exec(line.operands[0] ?? '')?.[1] ?? line.values.namespace ?? 'default';
  return (await objectsIn(line, plural, namespace)).map(({ name }) => name);
}

async function namespaceNames(line: TypedLine): Promise<string[]> {
  return (await objectsIn(line, 'clusters')).map(({ namespace }) => namespace);
}

async function memberNames(line: TypedLine): Promise<string[]> {
  const target = parseObjectRef('clusters', line.operands[0] ?? '', line.values.namespace);
  const { status } = await get<EtcdCluster>(line, apiPathOf(target));
  return status.members.map(({ name, id }) => name || id);
}

/** One field of each item listed at `path`, for kinds that have no namespace. */
async function fieldOfEach(line: TypedLine, path: string, field: string, query?: RequestQuery): Promise<string[]> {
  return (await firstPage<Record<string, string>>(line, path, query)).flatMap((item) => item[field] ?? []);
}

type Source = (line: TypedLine, typed: string) => string[] | Promise<string[]>;

const KINDS_OF_COMMAND: Record<string, string> = {
  get: 'clusters sets backups schedules policies restores users secrets contexts providers operations events',
  status: 'cluster set backup schedule policy restore user',
  events: 'cluster backup schedule restore',
  wait: 'cluster set backup schedule policy restore user',
  delete: 'cluster set backup schedule policy restore user secret',
};

const contexts: Source = (line) => fieldOfEach(line, '/contexts', 'name');
const providers: Source = (line) => fieldOfEach(line, '/providers', 'type');
const clusters: Source = (line, typed) => objectNames(line, 'clusters', typed);
const backups: Source = (line, typed) => objectNames(line, 'backups', typed);

function namesOf(plural: Plural): Source {
  if (isNamespaced(plural)) return (line, typed) => objectNames(line, plural, typed);
  return { contexts, providers, events: clusters, operations: clusters }[plural];
}

/** Returns `[]` if the hub is unreachable or refuses: an error would land in the line that is being typed. */
async function valuesOrEmpty(source: Source, line: TypedLine, typed: string): Promise<string[]> {
  try {
    return await source(line, typed);
  } catch {
    return [];
  }
}

const kindAndNames: Source = async (line, typed) => {
  const kinds = line.operands.length === 0 ? (KINDS_OF_COMMAND[line.command.name()]?.split(' ') ?? []) : [];
  const names = await valuesOrEmpty(namesOf(splitKind(line.operands).plural), line, typed);
  return [...kinds, ...names.filter((name) => !line.operands.includes(name))];
};

/** Keyed by the placeholder that help shows for an argument or a flag's value. */
const SOURCES: Record<string, Source> = {
  'kind-and-names': kindAndNames,
  'kind-and-name': (line, typed) => (line.operands.every(pluralOf) ? kindAndNames(line, typed) : []),
  cluster: clusters,
  'cluster-or-url': clusters,
  backup: backups,
  'backup-or-url': backups,
  'backup-name': (line) => namesInSameNamespace(line, 'backups'),
  secret: (line) => namesInSameNamespace(line, 'secrets'),
  user: (line, typed) => objectNames(line, 'users', typed),
  'user-name': (line) => namesInSameNamespace(line, 'users'),
  namespace: namespaceNames,
  member: memberNames,
  context: contexts,
  provider: providers,
  id: (line) => fieldOfEach(line, '/operations', 'id', { order: 'newest', limit: '50' }),
  'token-name': (line) => fieldOfEach(line, '/tokens', 'name'),
  server: () => Object.keys(readLogins().tokens),
  goal: () => ['ready', 'completed', 'deleted', 'health=Healthy', 'condition=Ready', 'condition=Synced'],
  types: () => ['Normal', 'Warning'],
  boolean: () => ['true', 'false'],
};

export async function valuesFor(placeholder: string, line: TypedLine, typed: string): Promise<string[]> {
  const source = SOURCES[placeholder];
  const values = source ? await valuesOrEmpty(source, line, typed) : [];
  // Bash puts the values on the command line unquoted, and a member can give itself any name.
  return [...new Set(values)].filter((value) => /^[-\w./:=]+$/.test(value));
}
