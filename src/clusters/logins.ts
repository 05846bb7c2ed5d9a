import type { ClusterSpec } from '../resources/cluster.js';
import type { SecretsService } from '../secrets/secrets.service.js';

/** How a copy of a cluster's data is logged in to: as the cluster itself is. An import's Secret may hold only certificates. */
export async function loginOf(
  secrets: SecretsService,
  namespace: string,
  spec: ClusterSpec,
): Promise<ClusterSpec['auth']> {
  const { secretRef } = spec.auth ?? spec.connection ?? {};
  const values = secretRef && (await secrets.readValues({ namespace, name: secretRef.name }));
  return values?.username ? { secretRef } : undefined;
}
