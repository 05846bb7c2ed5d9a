import { Api, type ServerOptions } from '../api.js';
import { backupTable, restoreTable, scheduleTable } from '../backup-tables.js';
import { usageError } from '../exit.js';
import { printData, printList, type OutputFormat } from '../output.js';
import { clusterTable, contextTable, eventTable, providerTable, secretTable, setTable } from '../tables.js';
import { isNamespaced, parseName, parseOne, pathOf, splitKind, type Plural } from '../targets.js';
import { list as listOperations } from './operation.js';

export interface GetOptions extends ServerOptions {
  namespace?: string;
  selector?: string;
  context?: string;
  provider?: string;
  health?: string;
  search?: string;
  output: OutputFormat;
}

const TABLES: Record<Plural, (items: never[]) => string> = {
  clusters: clusterTable,
  clustersets: setTable,
  backups: backupTable,
  backupschedules: scheduleTable,
  restores: restoreTable,
  secrets: secretTable,
  contexts: contextTable,
  providers: providerTable,
  events: eventTable,
};

function listPath(plural: Plural, names: string[], namespace: string | undefined): string {
  if (plural === 'events') {
    const subject = parseOne(names, namespace);
    if (!subject || subject.plural === 'clustersets')
      throw usageError('Name one object: etcdhub get events [backup|schedule|restore] NAME');
    return `${pathOf(subject)}/events`;
  }
  const namespaced = plural === 'secrets' || (isNamespaced(plural) && namespace);
  return namespaced ? `/namespaces/${encodeURIComponent(namespace ?? 'default')}/${plural}` : `/${plural}`;
}

export async function get(words: string[], options: GetOptions): Promise<void> {
  if (/^operations?$/i.test(words[0] ?? '')) return listOperations(words[1], options);
  const { plural, names } = splitKind(words);
  const { namespace, selector: labelSelector, context, provider, health, search, output } = options;
  const api = new Api(options);
  const byName = names.length > 0 && plural !== 'events' && plural !== 'providers';
  const getOne = (name: string): Promise<never> =>
    api.call(
      'GET',
      isNamespaced(plural)
        ? pathOf({ plural, ...parseName(name, namespace) })
        : `/contexts/${encodeURIComponent(name)}`,
    );
  const items = byName
    ? await Promise.all(names.map(getOne))
    : await api.listAll<never>(listPath(plural, names, namespace), {
        labelSelector,
        context,
        provider,
        health,
        search,
      });

  if (output !== 'table' && byName && items.length === 1) await printData(output, items[0]);
  else await printList(output, items, TABLES[plural], plural);
}
