import type { ClusterSpec } from '../../api/cluster.js';
import { compareVersions } from '../../api/version.js';
import type { RunningCluster } from '../../core/contract/admission.js';
import type { ClusterScope, ProviderReport } from '../../core/contract/provider.js';
import type { Declaration } from '../../core/contract/scope.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { OWN_CERTIFICATES } from '../operator-kit/checks.js';
import { MANAGED_FIELDS } from '../operator-kit/managed-spec.js';
import { OperatorProvider } from '../operator-kit/operator-provider.js';
import { operatorRunningByPhase } from '../operator-kit/operator-status.js';
import { SAME_POD_FIELDS } from './foreign/operator-cluster.js';
import { kstoneOptionsSchema } from './foreign/options.js';
import { KSTONE_OPERATOR, type OperatorCluster } from './translation.js';

const POD_FIELDS = ['resources', ...SAME_POD_FIELDS];

/** Declares the cluster to kstone's etcd operator, which runs it. */
class KstoneProvider extends OperatorProvider<OperatorCluster> {
  readonly type = 'kstone';
  readonly description = "Runs the cluster through kstone's etcd operator (etcd.tkestack.io/v1alpha1).";
  protected readonly fields = [...MANAGED_FIELDS, ...POD_FIELDS.map((field) => `pod.${field}`), 'expose.hostnames'];
  // The operator names a Service <name>-etcd-headless.
  protected readonly maxNameLength = 49;
  readonly options = kstoneOptionsSchema;

  readonly alternatives = {
    ReplaceMember:
      'The operator removes only the member with the highest number. For that one, lower spec.size by one and raise it again. For any other, leave the operator with etcdhub move.',
  };

  protected check({ spec: { providerOptions = {}, tls, expose } }: Declaration): FieldProblem[] {
    const options = Object.keys(providerOptions);
    return [
      ...problemIf(
        !tls?.enabled && options.length > 0,
        'spec.providerOptions',
        'These options are for TLS. Turn it on, or remove them.',
      ),
      ...problemIf(
        options.includes('externalCerts') && options.length > 1,
        'spec.providerOptions.externalCerts',
        'The other options are for certificates that the operator issues. Remove them, or this.',
      ),
      ...problemIf(
        options.includes('externalCerts') && expose?.hostnames?.length,
        'spec.expose.hostnames',
        OWN_CERTIFICATES,
      ),
    ];
  }

  /** The operator's webhook refuses a downgrade. Refusing it here keeps the cluster from sticking in Updating. */
  protected override checkChange(_stored: ClusterSpec, next: ClusterSpec, running?: RunningCluster): FieldProblem[] {
    const message = `kstone's operator refuses a downgrade. Use ${running?.spec.version} or later.`;
    return problemIf(compareVersions(next.version, running?.spec.version) < 0, 'spec.version', message);
  }

  protected report(_scope: ClusterScope, live: OperatorCluster | undefined): Promise<ProviderReport> {
    return Promise.resolve({ conditions: [operatorRunningByPhase(live?.status?.phase)] });
  }
}

export const provider = new KstoneProvider(KSTONE_OPERATOR);
