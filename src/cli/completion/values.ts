import { readLogins } from '../logins.js';
import { isNamespaced, pluralOf, splitKind, type Plural } from '../object-ref.js';
import { fieldOfEach, memberNames, namesInSameNamespace, namespaceNames, objectNames } from './hub-names.js';
import type { TypedLine } from './typed-line.js';

type Source = (line: TypedLine, typed: string) => string[] | Promise<string[]>;

const KINDS_OF_COMMAND: Record<string, string> = {
  get: 'clusters sets backups schedules restores secrets contexts providers operations events',
  status: 'cluster set backup schedule restore',
  events: 'cluster backup schedule restore',
  wait: 'cluster set backup schedule restore',
  delete: 'cluster set backup schedule restore secret',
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
