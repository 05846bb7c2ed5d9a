import type { EtcdCluster } from '../../api/cluster.js';
import type { ContextRemoval } from '../../api/context.js';
import { count, listOf } from '../../lib/words.js';
import { Api, type ServerOptions } from '../api.js';
import { requireConsent, type ConsentOptions } from '../confirmation.js';
import { usageError } from '../exit.js';
import { contextPath, idOf } from '../object-ref.js';
import { print } from '../output.js';
import { formatTable } from '../table-layout.js';

/** Reads `key=value` and `key-` as a merge patch. */
export function labelPatchOf(edits: string[]): Record<string, string | null> {
  const entries = edits.map((edit) => {
    const [, key, value] = /^([^=]+)=(.*)$/.exec(edit) ?? [];
    if (key && value !== undefined) return [key, value] as const;
    if (edit.endsWith('-')) return [edit.slice(0, -1), null] as const;
    throw usageError(`Write a label as key=value, or key- to remove it, not ${JSON.stringify(edit)}.`);
  });
  return Object.fromEntries(entries);
}

export async function labelContext(name: string, edits: string[], options: ServerOptions): Promise<void> {
  const api = new Api(options);
  // A PUT to a wrong name would ask for a kubeconfig.
  await api.call('GET', contextPath(name));
  await api.call('PUT', contextPath(name), { body: { labelPatch: labelPatchOf(edits) } });
  print(`context ${name} labelled`);
}

async function describeForcedRemoval(api: Api, name: string): Promise<string> {
  await api.call('GET', contextPath(name));
  const found = await api.listAll<EtcdCluster>('/clusters', { context: name });
  const clusters = found.map(({ metadata }) => idOf(metadata));
  const forgotten = clusters.length > 0 ? `${count(clusters.length, 'cluster')} (${listOf(clusters)})` : 'any cluster';
  return `Removing context ${name} by force makes the hub forget ${forgotten} in it, with history, events and CA. To keep them, run etcdhub context evacuate first.`;
}

export async function removeContext(
  name: string,
  options: ServerOptions & ConsentOptions & { force?: boolean },
): Promise<void> {
  const { force, yes } = options;
  const api = new Api(options);
  if (force && !yes) await requireConsent(await describeForcedRemoval(api, name), options, name);
  const { leftBehind } = await api.call<ContextRemoval>('DELETE', contextPath(name), { query: { force } });
  print(`context ${name} removed`);
  if (leftBehind.length === 0) return;
  const rows = leftBehind.map((one) => [idOf(one), one.provider, one.targetNamespace, one.selector]);
  print('\nThese clusters are forgotten, and left as they are:');
  print(formatTable([['CLUSTER', 'PROVIDER', 'TARGET NAMESPACE', 'SELECTOR'], ...rows]));
}
