import type { KubeClient } from './client.js';
import { hasStatus } from './errors.js';
import type { Kind, KubeObject } from './objects.js';

const STORAGE_CLASS: Kind<KubeObject & { volumeBindingMode?: string }> = {
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  plural: 'storageclasses',
};
const DEFAULT_ANNOTATIONS = [
  'storageclass.kubernetes.io/is-default-class',
  'storageclass.beta.kubernetes.io/is-default-class',
];

export interface StorageClasses {
  names: string[];
  /** The class that Kubernetes gives a claim that names none: the newest one marked as the default. */
  preferred?: string;
  /** Those that make a volume before its pod has a node, in a zone of their own choice. */
  immediate: string[];
}

export async function listStorageClasses(client: KubeClient, signal: AbortSignal): Promise<StorageClasses> {
  const { items } = await client.list(STORAGE_CLASS, { signal });
  const classes = items.map(({ metadata }) => metadata);
  const [newest] = classes
    .filter(({ annotations }) => DEFAULT_ANNOTATIONS.some((key) => annotations?.[key] === 'true'))
    .sort((a, b) => (b.creationTimestamp ?? '').localeCompare(a.creationTimestamp ?? ''));
  const immediate = items.flatMap(({ metadata, volumeBindingMode }) =>
    volumeBindingMode === 'Immediate' ? metadata.name : [],
  );
  return { names: classes.map(({ name }) => name), preferred: newest?.name, immediate };
}

/** For `catch`: credentials that may not list the classes see none. */
export function unlessForbidden(error: unknown): StorageClasses {
  if (!hasStatus(error, 403)) throw error;
  return { names: [], immediate: [] };
}
