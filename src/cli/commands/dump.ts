import type { Unconfirmed, UnconfirmedFilter, UnconfirmedList } from '../../api/unconfirmed.js';
import { count } from '../../lib/words.js';
import { Api, type ServerOptions } from '../api.js';
import { requireConsent, type ConsentOptions } from '../confirmation.js';
import { CommandError, usageError } from '../exit.js';
import { printList, tabulate, type ListOutputOptions, type NamedTable } from '../listing.js';
import { print } from '../output.js';
import { renderText } from '../text.js';

const KINDS: Record<Unconfirmed['kind'], { word: string; waits: string }> = {
  Token: { word: 'token', waits: 'It is refused' },
  EtcdCluster: { word: 'cluster', waits: 'Deleting it destroys no data' },
  EtcdBackup: { word: 'backup', waits: 'Deleting it removes no object' },
  EtcdBackupSchedule: { word: 'schedule', waits: 'Its retention removes nothing' },
  EtcdUser: { word: 'user', waits: 'Its login and Secrets are not repaired or renewed' },
};

const nameOf = ({ namespace, name }: Unconfirmed): string => (namespace ? `${namespace}/${name}` : name);

const table: NamedTable<Unconfirmed> = {
  nameOf,
  columns: { KIND: ({ kind }) => KINDS[kind].word, NAME: nameOf, 'UNTIL CONFIRMED': ({ kind }) => KINDS[kind].waits },
};

function filterOf(word: string | undefined, qualified: string | undefined): UnconfirmedFilter {
  const kinds = Object.keys(KINDS) as Unconfirmed['kind'][];
  const kind = kinds.find((one) => [KINDS[one].word, `${KINDS[one].word}s`].includes(word ?? ''));
  if (word && !kind) throw usageError('The kind must be token, cluster, backup, schedule or user.');
  const [name, namespace] = qualified?.split('/').reverse() ?? [];
  return { kind, namespace, name };
}

export async function dumpStatus(options: ServerOptions & ListOutputOptions): Promise<void> {
  const { items } = await new Api(options).call<UnconfirmedList>('GET', '/unconfirmed');
  await printList(table, items, options, 'Nothing waits for a confirmation.');
}

export async function dumpConfirm(
  kind: string | undefined,
  name: string | undefined,
  options: ServerOptions & ConsentOptions,
): Promise<void> {
  const [api, query] = [new Api(options), filterOf(kind, name)];
  const { items: waiting } = await api.call<UnconfirmedList>('GET', '/unconfirmed', { query });
  if (waiting.length === 0 && name)
    throw new CommandError(`The ${kind} ${name} does not wait. See etcdhub dump status.`);
  if (waiting.length === 0) return print('Nothing waits for a confirmation.');
  const question = `This says that ${count(waiting.length, 'object')} from the dump may grant access or destroy data again.`;
  if (!name || waiting.length > 1)
    await requireConsent(`${renderText(tabulate(table, waiting), false)}\n${question}`, options);
  const { items } = await api.call<UnconfirmedList>('POST', '/unconfirmed/confirm', { query });
  for (const item of items) print(`${KINDS[item.kind].word} ${nameOf(item)} confirmed`);
}
