import type { ObjectChange } from '../../api/apply-result.js';
import { objectChange } from '../../clients/kube/object-changes.js';
import type { ClusterScope, Declaration, ProviderReport } from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { checkLearnersExist, checkReservedKeys } from '../operator-kit/checks.js';
import { MANAGED_FIELDS } from '../operator-kit/managed-spec.js';
import { OperatorProvider } from '../operator-kit/operator-provider.js';
import { operatorRunningByCondition } from '../operator-kit/operator-status.js';
import { findStaleClaims, removeStaleClaims } from './stale-claims.js';
import { ETCD_IO_OPERATOR, type OperatorCluster } from './translation.js';

const POD_FIELDS = ['affinity', 'tolerations', 'nodeSelector', 'labels', 'annotations'];

/** Declares the cluster to etcd's official operator, which runs it. */
class EtcdIoProvider extends OperatorProvider<OperatorCluster> {
  readonly type = 'etcd-io';
  readonly description = 'Runs the cluster through the official operator (operator.etcd.io/v1alpha1), without TLS.';
  protected readonly fields = [...MANAGED_FIELDS, ...POD_FIELDS.map((field) => `pod.${field}`)];
  // The limit for the name of a StatefulSet.
  protected readonly maxNameLength = 52;

  readonly alternatives = {
    ReplaceMember:
      'The operator removes only the member with the highest number, and only while all are healthy. For that one, lower spec.size by one and raise it again. For any other, leave the operator with etcdhub move.',
  };

  readonly beforeUpdate = removeStaleClaims;

  override async preview(scope: ClusterScope): Promise<(ObjectChange | undefined)[]> {
    const claims = [...(await findStaleClaims(scope)).values()];
    return [...claims.map((claim) => objectChange('delete', claim)), ...(await super.preview(scope))];
  }

  protected check({ spec }: Declaration): FieldProblem[] {
    const plainOnly =
      'The operator issues certificates, but its members speak only plain HTTP. Remove it, or choose another provider.';
    return [
      ...checkReservedKeys(spec, 'labels', /^(app|controller)$/, 'The operator'),
      ...problemIf(spec.tls?.enabled, 'spec.tls.enabled', plainOnly),
      ...checkLearnersExist(spec),
    ];
  }

  protected report(_scope: ClusterScope, live: OperatorCluster | undefined): Promise<ProviderReport> {
    // v0.2.0 writes no status.
    const available = live?.status?.conditions?.find(({ type }) => type === 'Available');
    return Promise.resolve({ conditions: [operatorRunningByCondition(available)] });
  }
}

export const provider = new EtcdIoProvider(ETCD_IO_OPERATOR);
