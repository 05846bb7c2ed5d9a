import type { KubeClient } from './client.js';
import { hasStatus } from './errors.js';
import { NAMESPACE } from './objects.js';

/** Resolves to true if it has made the namespace. */
export async function ensureNamespace(client: KubeClient, name: string, signal: AbortSignal): Promise<boolean> {
  try {
    if (await client.get(NAMESPACE, { name }, { signal })) return false;
  } catch (error) {
    // Credentials confined to one namespace may not read the Namespace. If it is missing, the first write says so.
    if (hasStatus(error, 403)) return false;
    throw error;
  }
  try {
    await client.create(
      NAMESPACE,
      { apiVersion: NAMESPACE.apiVersion, kind: NAMESPACE.kind, metadata: { name } },
      { signal },
    );
    return true;
  } catch (error) {
    if (!hasStatus(error, 409)) throw error;
    return false;
  }
}
