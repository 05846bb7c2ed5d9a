import type { ObjectChange } from '../../api/apply-result.js';
import type { ClusterSpec } from '../../api/cluster.js';
import { objectChange } from '../../clients/kube/object-changes.js';
import type { ClusterScope, Declaration, ProviderReport } from '../../core/contract/provider.js';
import { MANAGED_FIELDS, managedSpecOf } from '../operator-kit/managed-spec.js';
import { OperatorProvider } from '../operator-kit/operator-provider.js';
import { operatorRunning } from '../operator-kit/operator-status.js';
import { findStaleClaims, removeStaleClaims } from './stale-claims.js';
import { ETCD_IO_OPERATOR, type OperatorCluster } from './translation.js';
import { validate, validateChange } from './validation.js';

const POD_FIELDS = ['affinity', 'tolerations', 'nodeSelector', 'labels', 'annotations'];

/** Declares the cluster to etcd's official operator, which runs it. */
export class EtcdIoProvider extends OperatorProvider<OperatorCluster> {
  readonly type = 'etcd-io';
  readonly description = 'Runs the cluster through the official operator (operator.etcd.io/v1alpha1), without TLS.';
  readonly supports = {
    fields: [...MANAGED_FIELDS, ...POD_FIELDS.map((field) => `pod.${field}`)],
    createsClusters: true,
    // The limit for the name of a StatefulSet.
    maxNameLength: 52,
  };

  readonly validate = validate;
  readonly validateChange = validateChange;
  readonly beforeUpdate = removeStaleClaims;

  constructor() {
    super(ETCD_IO_OPERATOR);
  }

  withDefaults(declaration: Declaration): ClusterSpec {
    return { ...managedSpecOf(declaration), tls: { enabled: declaration.spec.tls?.enabled ?? false } };
  }

  override async preview(scope: ClusterScope): Promise<(ObjectChange | undefined)[]> {
    const claims = [...(await findStaleClaims(scope)).values()];
    return [...claims.map((claim) => objectChange('delete', claim)), ...(await super.preview(scope))];
  }

  protected report(_scope: ClusterScope, live: OperatorCluster | undefined): Promise<ProviderReport> {
    // v0.2.0 writes no status.
    const available = live?.status?.conditions?.find(({ type }) => type === 'Available');
    const report = available && {
      running: available.status === 'True',
      message: `${available.reason}: ${available.message}`,
    };
    return Promise.resolve({ conditions: [operatorRunning(report)] });
  }
}
