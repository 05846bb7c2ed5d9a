import { API_VERSION } from '../../../api/metadata.js';
import type { KubeClient } from '../../../clients/kube/client.js';
import type { Kind } from '../../../clients/kube/objects.js';
import { valueAt } from '../../../lib/json.js';
import type { Resource, SpecRejection } from './resource.js';

const RESTORE: Kind<Resource> = { apiVersion: API_VERSION, kind: 'EtcdRestore', plural: 'etcdrestores' };

/** How long a new resource waits for a restore. `creationTimestamp` is in whole seconds, so this is 2 to 3 s. */
const SETTLING_MS = 3000;

/**
 * Holds back a cluster's resource that would start empty while a restore is to make that cluster. The restore's resource
 * may come a moment later, or may not have been accepted yet, so Kubernetes is asked and not the database.
 */
export async function holdForRestore(
  client: KubeClient,
  { metadata, spec = {} }: Resource,
  signal: AbortSignal,
): Promise<SpecRejection | 'Settling' | undefined> {
  if (spec.adopt || spec.connection || valueAt(spec, ['bootstrap', 'empty'])) return undefined;
  if (Math.abs(Date.now() - Date.parse(metadata.creationTimestamp ?? '')) < SETTLING_MS) return 'Settling';
  const isAwaited = ({ spec: wanted, status }: Resource): boolean =>
    valueAt(wanted, ['clusterTemplate', 'clusterName']) === metadata.name &&
    status?.phase !== 'Completed' &&
    status?.phase !== 'Failed';
  if (!(await client.serves(RESTORE, { signal }))) return undefined;
  const { items } = await client.list(RESTORE, { namespace: metadata.namespace, filter: isAwaited, signal });
  const [restore] = items;
  const message = `The EtcdRestore ${restore?.metadata.name} is to make this cluster. This resource takes it over once that has completed.`;
  return restore && { reason: 'BeingRestored', message };
}
