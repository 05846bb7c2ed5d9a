import type { Kind } from '../../kube/objects.js';
import { blocked, HeldUp } from '../hook-result.js';
import type { ContextScope } from '../provider.js';

const STORAGE_CLASS: Kind = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', plural: 'storageclasses' };
const DEFAULT_MARKS = [
  'storageclass.kubernetes.io/is-default-class',
  'storageclass.beta.kubernetes.io/is-default-class',
];

/** The class that Kubernetes would give a claim without one: the newest of those marked as the default. */
export async function defaultStorageClass({ kube, signal, contextName }: ContextScope): Promise<string> {
  const { items } = await kube.list(STORAGE_CLASS, { signal });
  const [newest] = items
    .map(({ metadata }) => metadata)
    .filter(({ annotations }) => DEFAULT_MARKS.some((mark) => annotations?.[mark] === 'true'))
    .sort((a, b) => (b.creationTimestamp ?? '').localeCompare(a.creationTimestamp ?? ''));
  if (newest) return newest.name;
  const cause = `The operator needs a storage class, and context ${contextName} has no default one`;
  throw new HeldUp(blocked('NoStorageClass', `${cause}. Set spec.storage.storageClassName.`));
}
