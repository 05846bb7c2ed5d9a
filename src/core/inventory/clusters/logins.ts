import type { ClusterSpec } from '../../../api/cluster.js';
import type { SecretsService } from '../secrets/secrets.service.js';

/** A copy of a cluster's data uses the cluster's own login. An import's Secret may hold only certificates. */
export async function loginOf(
  secrets: SecretsService,
  namespace: string,
  spec: ClusterSpec,
): Promise<ClusterSpec['auth']> {
  const { secretRef } = spec.auth ?? spec.connection ?? {};
  const values = secretRef && (await secrets.readValues({ namespace, name: secretRef.name }));
  return values?.username ? { secretRef } : undefined;
}
