import { Reason } from '../../api/reason.js';
import { listStorageClasses } from '../../clients/kube/storage-classes.js';
import { blocked, RequeueError } from '../../core/contract/hook-result.js';
import type { ClusterScope } from '../../core/contract/scope.js';
import type { ContextFacts } from '../operator-kit/operator.js';

/** The operator refuses a cluster without a storage class, and any later change of the class. */
export async function resolveStorageClass(scope: ClusterScope): Promise<ContextFacts> {
  const { cluster, published, kube, signal, contextName } = scope;
  if (cluster.spec.storage?.storageClassName) return {};
  const storageClassName =
    published.providerStatus.storageClassName ?? (await listStorageClasses(kube, signal)).preferred;
  if (storageClassName) return { storageClassName };
  const cause = `The operator needs a storage class, and context ${contextName} has no default one`;
  throw new RequeueError(blocked(Reason.NoStorageClass, `${cause}. Set spec.storage.storageClassName.`));
}
