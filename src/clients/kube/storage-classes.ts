import type { KubeClient } from './client.js';
import type { Kind } from './objects.js';

const STORAGE_CLASS: Kind = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', plural: 'storageclasses' };
const DEFAULT_ANNOTATIONS = [
  'storageclass.kubernetes.io/is-default-class',
  'storageclass.beta.kubernetes.io/is-default-class',
];

/** `preferred` is the class that Kubernetes gives a claim that names none: the newest one marked as the default. */
export async function listStorageClasses(
  client: KubeClient,
  signal: AbortSignal,
): Promise<{ names: string[]; preferred?: string }> {
  const classes = (await client.list(STORAGE_CLASS, { signal })).items.map(({ metadata }) => metadata);
  const [newest] = classes
    .filter(({ annotations }) => DEFAULT_ANNOTATIONS.some((key) => annotations?.[key] === 'true'))
    .sort((a, b) => (b.creationTimestamp ?? '').localeCompare(a.creationTimestamp ?? ''));
  return { names: classes.map(({ name }) => name), preferred: newest?.name };
}
