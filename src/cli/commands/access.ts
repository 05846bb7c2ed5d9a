import type { AuditEntry, Grant, Identity, Token } from '../../resources/access.js';
import { Api, type ServerOptions } from '../api.js';
import { ago, formatTable, print, printData, printList, remark, type OutputFormat } from '../output.js';
import { refusedFlags } from '../running.js';

type Options = ServerOptions & { output: OutputFormat };

const GRANT_COLUMNS = ['ROLE', 'NAMESPACES', 'READS KEYS'];

function grantCells({ role, namespaces, readKeys }: Grant): string[] {
  return [role, namespaces?.join(',') ?? '(all)', readKeys ? 'yes' : 'no'];
}

export async function createToken(
  name: string,
  options: Options & { role: string; namespace?: string[]; readKeys?: boolean; expiresIn?: string },
): Promise<void> {
  const { role, namespace, readKeys, expiresIn } = options;
  const namespaces = namespace?.flatMap((given) => given.split(','));
  const made = await new Api(options)
    .call<Token>('POST', '/tokens', { body: { name, role, namespaces, readKeys, expiresIn } })
    .catch(refusedFlags({ '--expires-in': 'expiresIn' }));
  if (options.output !== 'table') return printData(options.output, made);
  remark(`The token ${name} lasts until ${made.expiryTime}. It cannot be shown again.`);
  print(made.token ?? '');
}

function tokenTable(tokens: Token[]): string {
  const rows = tokens.map((token) => [
    token.name,
    ...grantCells(token),
    Date.parse(token.expiryTime) > Date.now() ? token.expiryTime.slice(0, 16) : 'expired',
    ago(token.lastUseTime),
    token.createdBy,
  ]);
  return formatTable([['NAME', ...GRANT_COLUMNS, 'EXPIRES (UTC)', 'LAST USED', 'CREATED BY'], ...rows]);
}

export async function listTokens(options: Options): Promise<void> {
  await printList(options.output, await new Api(options).listAll<Token>('/tokens'), tokenTable, 'tokens');
}

export async function revokeToken(name: string, options: ServerOptions): Promise<void> {
  await new Api(options).call('DELETE', `/tokens/${encodeURIComponent(name)}`);
  print(`token ${name} revoked`);
}

export async function whoami(options: Options): Promise<void> {
  const identity = await new Api(options).call<Identity>('GET', '/whoami');
  if (options.output !== 'table') return printData(options.output, identity);
  const { name, grants, expiryTime } = identity;
  print(`${name}${expiryTime ? `, until ${expiryTime}` : ''}\n`);
  print(grants.length > 0 ? formatTable([GRANT_COLUMNS, ...grants.map(grantCells)]) : 'It has no role.');
}

function auditTable(entries: AuditEntry[]): string {
  const rows = entries.map(({ time, actor, action, kind, namespace, name, outcome, detail }) => {
    const object = [kind, [namespace, name].filter(Boolean).join('/')].filter(Boolean).join(' ');
    return [time.replace(/\.\d+/, ''), actor, action, object || undefined, outcome, detail];
  });
  return formatTable([['TIME', 'ACTOR', 'ACTION', 'OBJECT', 'OUTCOME', 'DETAIL'], ...rows]);
}

export async function audit(
  options: Options & Partial<Record<'namespace' | 'name' | 'actor' | 'action' | 'since', string>>,
): Promise<void> {
  const { namespace, name, actor, action, since } = options;
  const entries = await new Api(options)
    .listAll<AuditEntry>('/audit', { namespace, name, actor, action, since })
    .catch(refusedFlags({ '--since': 'since', '--namespace': 'namespace', '--name': 'name' }));
  await printList(options.output, entries, auditTable, 'entries');
}
