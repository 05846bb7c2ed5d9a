import type { ClusterSpec } from '../../api/cluster.js';
import { atVersion } from '../../api/image.js';
import type { RequestOf } from '../../api/operation.js';
import type { ClusterProvider } from '../../core/contract/provider.js';
import { admitClusterSpec } from '../../core/inventory/clusters/admission.js';
import { declarationOf, type ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type { Plan } from '../../core/operations/procedure.js';
import { withPaths } from '../../lib/errors.js';

export type MoveRequest = RequestOf<'Move'>;

/** Rewrites an error's paths for the request, in which `context` and `provider` are not under `spec`. */
export function inRequestTerms(error: unknown): unknown {
  return withPaths(error, (path) => path.replace(/^spec\.(?=context$|provider$)/, ''));
}

/** The spec that the cluster is to run after the move. Throws a refusal. */
export function targetSpecOf(cluster: ClusterRecord, request: MoveRequest, provider: ClusterProvider): ClusterSpec {
  const {
    connection: _connection,
    allowMaintenance: _allowed,
    providerOptions: _options,
    adopt: _adopt,
    ...kept
  } = cluster.spec;
  const storage = { ...kept.storage, ...request.spec?.storage };
  const spec = {
    ...atVersion(kept, request.spec?.version ?? kept.version),
    ...request.spec,
    storage: { ...storage, storageClassName: storage.storageClassName || undefined },
    provider: provider.type,
    context: request.context,
  };
  try {
    return admitClusterSpec(provider, { ...declarationOf(cluster), spec });
  } catch (error) {
    throw inRequestTerms(error);
  }
}

/** The steps of one mode, and the spec that the cluster is to run after them. */
export interface ModePlan extends Required<Omit<Plan<MoveRequest>, 'keys'>> {
  spec: ClusterSpec;
}

/** The fields to authorize. Whoever moves a cluster can take its data, so needs reach to its present places too. */
export function placementFieldsOf({ spec, other }: ClusterRecord): object {
  const reachOf = ({ targetNamespace, connection }: ClusterSpec): object => ({
    targetNamespace,
    pods: connection?.pods,
  });
  return { placement: reachOf(spec), otherPlacement: other && reachOf(other.spec) };
}
