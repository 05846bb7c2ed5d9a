import { loginSecretOf, type ClusterSpec } from '../../../api/cluster.js';
import type { ObjectName } from '../../../api/metadata.js';
import type { SecretsService } from '../secrets/secrets.service.js';

/** A copy of a cluster's data uses the cluster's own login. An import's Secret may hold only certificates. */
export async function loginOf(
  secrets: SecretsService,
  { namespace, name, spec }: ObjectName & { spec: ClusterSpec },
): Promise<ClusterSpec['auth']> {
  const enabled = spec.auth?.enabled ? true : undefined;
  const names = spec.auth?.secretRef
    ? [spec.auth.secretRef.name]
    : [spec.connection?.secretRef?.name, loginSecretOf({ name, spec })];
  for (const secret of names.filter((one) => one !== undefined))
    if ((await secrets.readValues({ namespace, name: secret }))?.username)
      return { enabled, secretRef: { name: secret } };
  return enabled && { enabled };
}
