import type { EtcdCluster } from '../../api/cluster.js';
import type { Operation } from '../../api/operation.js';
import { Api, type ServerOptions } from '../api.js';
import { noneFound } from '../listing.js';
import { apiPathOf, collectionPath, idOf, parseObjectRef } from '../object-ref.js';
import { operationTable } from '../operation-output.js';
import { checkNames, namespaceOf, type ScopeFlags } from '../scope.js';
import { listOrWatch, type WatchOptions } from '../watching.js';

/** An operation has no labels, so the selector matches the labels of its cluster. */
async function readFleet(api: Api, namespace: string | undefined, labelSelector?: string): Promise<Operation[]> {
  const operations = await api.listAll<Operation>('/operations', { namespace });
  if (!labelSelector) return operations;
  const clusters = await api.listAll<EtcdCluster>(collectionPath('clusters', namespace), { labelSelector });
  const selected = new Set(clusters.map(({ metadata }) => idOf(metadata)));
  return operations.filter((operation) => selected.has(idOf({ ...operation, name: operation.cluster })));
}

export function listOperations(
  cluster: string | undefined,
  options: ServerOptions & ScopeFlags & WatchOptions,
): Promise<void> {
  checkNames(cluster ? [cluster] : [], options);
  const target = cluster ? parseObjectRef('clusters', cluster, options.namespace) : undefined;
  const namespace = target ? undefined : namespaceOf(options);
  const api = new Api(options);
  const read = (): Promise<Operation[]> =>
    target ? api.listAll(`${apiPathOf(target)}/operations`) : readFleet(api, namespace, options.selector);
  return listOrWatch({ table: operationTable, ifEmpty: noneFound('operations', namespace), read }, options);
}
