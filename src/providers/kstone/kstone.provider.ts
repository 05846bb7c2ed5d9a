import type { ClusterScope, ProviderReport } from '../../core/contract/provider.js';
import { MANAGED_FIELDS, managedSpecOf } from '../operator-kit/managed-spec.js';
import { OperatorProvider } from '../operator-kit/operator-provider.js';
import { operatorRunningByPhase } from '../operator-kit/operator-status.js';
import { KSTONE_OPERATOR, type OperatorCluster } from './translation.js';
import { validate, validateChange } from './validation.js';

const POD_FIELDS = ['resources', 'affinity', 'tolerations', 'labels', 'annotations', 'env'];

/** Declares the cluster to kstone's etcd operator, which runs it. */
export class KstoneProvider extends OperatorProvider<OperatorCluster> {
  readonly type = 'kstone';
  readonly description = "Runs the cluster through kstone's etcd operator (etcd.tkestack.io/v1alpha1).";
  readonly supports = {
    fields: [...MANAGED_FIELDS, ...POD_FIELDS.map((field) => `pod.${field}`), 'providerOptions'],
    createsClusters: true,
    // The operator names a Service <name>-etcd-headless.
    maxNameLength: 49,
  };

  readonly withDefaults = managedSpecOf;
  readonly validate = validate;
  readonly validateChange = validateChange;

  constructor() {
    super(KSTONE_OPERATOR);
  }

  protected report(_scope: ClusterScope, live: OperatorCluster | undefined): Promise<ProviderReport> {
    return Promise.resolve({ conditions: [operatorRunningByPhase(live?.status?.phase)] });
  }
}
