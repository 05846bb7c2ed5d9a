import { Reason } from '../../api/reason.js';
import { listStorageClasses } from '../../clients/kube/storage-classes.js';
import { blocked, RequeueError } from '../../core/contract/hook-result.js';
import type { ContextScope } from '../../core/contract/provider.js';

export async function defaultStorageClass({ kube, signal, contextName }: ContextScope): Promise<string> {
  const { preferred } = await listStorageClasses(kube, signal);
  if (preferred) return preferred;
  const cause = `The operator needs a storage class, and context ${contextName} has no default one`;
  throw new RequeueError(blocked(Reason.NoStorageClass, `${cause}. Set spec.storage.storageClassName.`));
}
