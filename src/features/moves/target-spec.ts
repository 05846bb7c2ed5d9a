import type { ClusterSpec } from '../../api/cluster.js';
import { atVersion } from '../../api/image.js';
import type { RequestOf } from '../../api/operation.js';
import type { ClusterProvider } from '../../core/contract/provider.js';
import { admitClusterSpec } from '../../core/inventory/clusters/admission.js';
import { declarationOf, type ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type { Plan, PlanOptions } from '../../core/operations/procedure.js';
import { Refusal, withPaths } from '../../lib/errors.js';

export type MoveRequest = RequestOf<'Move'>;

/** Rewrites an error's paths for the request, in which `context` and `provider` are not under `spec`. */
export function inRequestTerms(error: unknown): unknown {
  return withPaths(error, (path) => path.replace(/^spec\.(?=context$|provider$)/, ''));
}

/** The spec that the cluster is to run after the move. Throws a refusal. */
export function targetSpecOf(
  cluster: ClusterRecord,
  request: Pick<MoveRequest, 'context' | 'spec'>,
  provider: ClusterProvider,
): ClusterSpec {
  const {
    connection: _connection,
    allowMaintenance: _allowed,
    providerOptions: _options,
    adopt: _adopt,
    spread: _spread,
    peerNetwork: _network,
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

/** Throws a refusal if a set keeps the cluster from going to this context. */
export function checkMayLeave({ origin, context, setState }: ClusterRecord, target: string): void {
  if (origin !== 'set' || target === context) return;
  const cause = `The EtcdClusterSet ${setState?.name} keeps this cluster in context ${context}`;
  throw new Refusal('ManagedBySet', `${cause}. Let the set go of it first.`);
}

/** Throws a refusal unless the caller may reach the target. The pods' privileges were granted for where they are. */
export function authorizeTarget(
  cluster: ClusterRecord,
  { spec, destination }: Pick<MoveRequest, 'spec' | 'destination'>,
  options: PlanOptions,
): void {
  const targetNamespace = spec?.targetNamespace ?? cluster.targetNamespace ?? cluster.namespace;
  options.authorize({ spec: { targetNamespace, pod: spec?.pod ?? cluster.spec.pod, tls: spec?.tls }, destination });
}

/** The steps of one mode, and the spec that the cluster is to run after them. */
export interface ModePlan extends Required<Omit<Plan<MoveRequest>, 'keys'>> {
  spec: ClusterSpec;
}

/** The fields to authorize. Whoever moves a cluster can take its data, so needs reach to its present places too. */
export function placementFieldsOf({ spec, other, oldSides }: ClusterRecord): object {
  const reachOf = ({ targetNamespace, connection }: ClusterSpec): object => ({
    targetNamespace,
    pods: connection?.pods,
  });
  return {
    placement: reachOf(spec),
    otherPlacement: other && reachOf(other.spec),
    oldSides: oldSides.map((side) => reachOf(side.spec)),
  };
}
