import type { KubeClient } from '../../clients/kube/client.js';
import { hasStatus } from '../../clients/kube/errors.js';
import { NAMESPACE, pathOf, type KubeObject } from '../../clients/kube/objects.js';
import { messageOf } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { storableText } from '../../lib/words.js';
import type { ClusterProvider } from '../contract/provider.js';

export interface ProbeResult {
  reachable: boolean;
  message?: string;
  kubernetesVersion?: string;
  operators: string[];
  /** The UID of kube-system. `undefined` if the credentials may not read namespaces. */
  identity?: string;
}

async function queryApiServer(
  client: KubeClient,
  providers: ClusterProvider[],
  signal: AbortSignal,
): Promise<ProbeResult> {
  const request = { signal, urgent: true };
  const [version, groupVersions, system] = await Promise.all([
    client.request<{ gitVersion?: string }>('/version', request),
    client.groupVersions(request),
    client.request<Partial<KubeObject>>(pathOf(NAMESPACE, { name: 'kube-system' }), request).catch((error: unknown) => {
      if (hasStatus(error, 403) || hasStatus(error, 404)) return undefined;
      throw error;
    }),
  ]);
  const operators: string[] = [];
  for (const { type, operator } of providers) {
    if (operator && (await client.serves(operator, request, groupVersions))) operators.push(type);
  }
  const kubernetesVersion = storableText(String(version.gitVersion));
  return { reachable: true, kubernetesVersion, operators, identity: system?.metadata?.uid };
}

/** Reads an API server's version, identity and installed operators. Never rejects. */
export async function probeContext(
  client: KubeClient,
  providers: ClusterProvider[],
  timeoutMs: number,
): Promise<ProbeResult> {
  try {
    return await withDeadline(timeoutMs, undefined, (signal) => queryApiServer(client, providers, signal));
  } catch (error) {
    client.transport.dropIdleConnections();
    // The path is cut from the message, or one fault would read differently depending on which call failed first.
    return { reachable: false, message: storableText(messageOf(error).replace(/^GET \S+: /, '')), operators: [] };
  }
}
