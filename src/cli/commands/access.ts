import type { AuditEntry, Grant, Identity, Token } from '../../api/access.js';
import { Api, type ServerOptions } from '../api.js';
import { requireConsent, type ConsentOptions } from '../confirmation.js';
import { rethrowInFlagTerms } from '../create-and-follow.js';
import { noneFound, printList, tabulate, type ListOutputOptions, type NamedTable, type Table } from '../listing.js';
import { ago, formatAge, print, printData, printStderr, toTheSecond, type OutputFormat } from '../output.js';
import { namespaceOf, type ScopeFlags } from '../scope.js';

type Options = ServerOptions & { output: OutputFormat };
type TokenOptions = Options & { role: string; namespace?: string[]; readKeys?: boolean; expiresIn?: string };
type AuditFilter = ScopeFlags & Partial<Record<'name' | 'actor' | 'action' | 'since', string>>;

const grantTable: Table<Grant> = {
  columns: {
    ROLE: ({ role }) => role,
    NAMESPACES: ({ namespaces }) => namespaces?.join(',') ?? '(all)',
    'READS KEYS': ({ readKeys }) => (readKeys ? 'yes' : 'no'),
  },
};

export async function createToken(name: string, options: TokenOptions): Promise<void> {
  const { role, namespace, readKeys, expiresIn } = options;
  const namespaces = namespace?.flatMap((given) => given.split(','));
  const made = await new Api(options)
    .call<Token>('POST', '/tokens', { body: { name, role, namespaces, readKeys, expiresIn } })
    .catch(rethrowInFlagTerms({ '--expires-in': 'expiresIn' }));
  if (options.output !== 'table') return printData(options.output, made);
  printStderr(`The token ${name} lasts until ${made.expiryTime}. It cannot be shown again.`);
  print(made.token ?? '');
}

const tokenTable: NamedTable<Token> = {
  nameOf: ({ name }) => name,
  columns: {
    NAME: ({ name }) => name,
    ...grantTable.columns,
    'EXPIRES (UTC)': ({ expiryTime }) => (Date.parse(expiryTime) > Date.now() ? expiryTime.slice(0, 16) : 'expired'),
    'LAST USED': ({ lastUseTime }) => ago(lastUseTime),
    'CREATED BY': ({ createdBy }) => createdBy,
    AGE: { wide: ({ creationTime }) => formatAge(creationTime) },
  },
};

export async function listTokens(options: ServerOptions & ListOutputOptions): Promise<void> {
  await printList(tokenTable, await new Api(options).listAll<Token>('/tokens'), options, noneFound('tokens'));
}

export async function revokeToken(name: string, options: ServerOptions & ConsentOptions): Promise<void> {
  const api = new Api(options);
  await requireConsent(`Revoking token ${name} locks out whatever uses it, for good.`, options);
  await api.call('DELETE', `/tokens/${encodeURIComponent(name)}`);
  print(`token ${name} revoked`);
}

export async function whoami(options: Options): Promise<void> {
  const identity = await new Api(options).call<Identity>('GET', '/whoami');
  if (options.output !== 'table') return printData(options.output, identity);
  const { name, grants, expiryTime } = identity;
  print(`${name}${expiryTime ? `, until ${expiryTime}` : ''}\n`);
  print(grants.length > 0 ? tabulate(grantTable, grants) : 'It has no role.');
}

const auditTable: Table<AuditEntry> = {
  columns: {
    TIME: ({ time }) => toTheSecond(time),
    ACTOR: ({ actor }) => actor,
    ADDRESS: { wide: ({ address }) => address },
    ACTION: ({ action }) => action,
    OBJECT: ({ kind, namespace, name }) =>
      [kind, [namespace, name].filter(Boolean).join('/')].filter(Boolean).join(' ') || undefined,
    OUTCOME: ({ outcome }) => outcome,
    DETAIL: ({ detail }) => detail,
  },
};

export async function audit(options: ServerOptions & ListOutputOptions & AuditFilter): Promise<void> {
  const { name, actor, action, since } = options;
  const namespace = namespaceOf(options);
  const entries = await new Api(options)
    .listAll<AuditEntry>('/audit', { namespace, name, actor, action, since })
    .catch(rethrowInFlagTerms({ '--since': 'since', '--namespace': 'namespace', '--name': 'name' }));
  await printList(auditTable, entries, options, noneFound('entries', namespace));
}
