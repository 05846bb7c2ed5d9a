import type { Discovery, DiscoveryItem } from '../../api/discovery.js';
import { count } from '../../lib/words.js';
import { Api, type ServerOptions } from '../api.js';
import { EXIT } from '../exit.js';
import { tabulate } from '../listing.js';
import { contextPath } from '../object-ref.js';
import { printData, printDocument, printStderr } from '../output.js';
import { discoveryTable } from '../tables.js';

export interface DiscoverOptions extends ServerOptions {
  namespace?: string;
  targetNamespace?: string;
  output: 'yaml' | 'json';
}

function titleOf({ source, namespace, name }: DiscoveryItem): string {
  return `${namespace}/${name}: ${source}`;
}

/** The list goes to stderr and the manifests to stdout, so that the manifests can be piped to `apply`. */
export async function discoverCommand(context: string, options: DiscoverOptions): Promise<number> {
  const query = { namespace: options.namespace, targetNamespace: options.targetNamespace };
  const discovery = await new Api(options).call<Discovery>('GET', `${contextPath(context)}/discovery`, { query });
  const { items, problems } = discovery;
  const place = options.targetNamespace ? `namespace ${options.targetNamespace} of ` : '';
  const declarable = items.filter(({ manifest }) => manifest);
  if (options.output === 'json') await printData('json', discovery);
  else {
    if (items.length > 0) printStderr([tabulate(discoveryTable, items), '\n']);
    else printStderr(`Found no etcd in ${place}context ${context}.`);
    for (const item of items)
      if (!item.manifest && item.notes.length > 0) printStderr(`${titleOf(item)}. ${item.notes.join(' ')}`);
    for (const [index, item] of declarable.entries()) {
      await printDocument(item.manifest, { first: index === 0, comments: [titleOf(item), ...item.notes] });
    }
    if (declarable.length > 0)
      printStderr(`\nNothing was changed. Review the ${count(declarable.length, 'manifest')}, then use etcdhub apply.`);
  }
  for (const problem of problems) printStderr(`The list may be incomplete. Could not look for ${problem}`);
  return problems.length > 0 ? EXIT.failed : EXIT.ok;
}
