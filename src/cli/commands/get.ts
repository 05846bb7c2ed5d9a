import { Api, type ServerOptions } from '../api.js';
import { usageError } from '../exit.js';
import { print, printData, remark, type OutputFormat } from '../output.js';
import { clusterTable, contextTable, eventTable, providerTable, secretTable, setTable } from '../tables.js';
import { isNamespaced, parseName, pathOf, splitKind, type Plural } from '../targets.js';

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
  secrets: secretTable,
  contexts: contextTable,
  providers: providerTable,
  events: eventTable,
};

function listPath(plural: Plural, names: string[], namespace: string | undefined): string {
  const [name] = names;
  if (plural === 'events') {
    if (!name || names.length > 1) throw usageError('Name one cluster: etcdhub get events NAME');
    return `${pathOf({ plural: 'clusters', ...parseName(name, namespace) })}/events`;
  }
  const namespaced = plural === 'secrets' || (isNamespaced(plural) && namespace);
  return namespaced ? `/namespaces/${encodeURIComponent(namespace ?? 'default')}/${plural}` : `/${plural}`;
}

export async function get(words: string[], options: GetOptions): Promise<void> {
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

  if (output !== 'table') await printData(output, byName && items.length === 1 ? items[0] : { items });
  else if (items.length > 0) print(TABLES[plural](items));
  else remark(`No ${plural} found.`);
}
