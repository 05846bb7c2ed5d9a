import { declarationOf, type ClusterRecord } from '../../clusters/cluster.entity.js';
import { admit } from '../../providers/admission.js';
import type { ClusterProvider } from '../../providers/provider.js';
import type { ClusterSpec } from '../../resources/cluster.js';
import type { RequestOf } from '../../resources/operation.js';
import { withPaths } from '../../support/errors.js';
import type { Plan } from '../procedure.js';

export type MoveRequest = RequestOf<'Move'>;

/** A request's own fields have no `spec.` before them. */
export function inRequestTerms(error: unknown): unknown {
  return withPaths(error, (path) => path.replace(/^spec\.(?=context$|provider$)/, ''));
}

/** What the cluster is to run after the move. Throws a refusal. */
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
    ...kept,
    ...request.spec,
    storage: { ...storage, storageClassName: storage.storageClassName || undefined },
    provider: provider.type,
    context: request.context,
  };
  try {
    return admit(provider, { ...declarationOf(cluster), spec });
  } catch (error) {
    throw inRequestTerms(error);
  }
}

/** The steps of one mode, and what the cluster is to run after them. */
export interface ModePlan extends Required<Plan<MoveRequest>> {
  spec: ClusterSpec;
}

/** Whoever moves a cluster can take its data, so they must be allowed where it is, too. */
export function placesOf({ spec, other }: ClusterRecord): object {
  const reachOf = ({ targetNamespace, connection }: ClusterSpec): object => ({
    targetNamespace,
    pods: connection?.pods,
  });
  return { placement: reachOf(spec), otherPlacement: other && reachOf(other.spec) };
}
