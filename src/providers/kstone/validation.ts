import type { ClusterSpec } from '../../api/cluster.js';
import { findProblems } from '../../api/validation.js';
import { compareVersions } from '../../api/version.js';
import type { RunningCluster } from '../../core/contract/admission.js';
import type { Declaration } from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { checkManaged, checkNotExposed, checkStorageAndTlsKept, checkUpgradePath } from '../operator-kit/checks.js';
import { optionsSchema } from './translation.js';

export function validate(declaration: Declaration): FieldProblem[] {
  const { providerOptions = {}, tls } = declaration.spec;
  const options = Object.keys(providerOptions);
  return [
    ...checkManaged(declaration),
    ...checkNotExposed(declaration.spec),
    ...findProblems(optionsSchema, providerOptions, ['spec', 'providerOptions']),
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
  ];
}

/** The operator's webhook refuses these changes. Refusing them here keeps the cluster from sticking in Updating. */
export function validateChange(
  stored: ClusterSpec,
  next: ClusterSpec,
  running: RunningCluster | undefined,
): FieldProblem[] {
  const downgrade = problemIf(
    compareVersions(next.version, running?.spec.version) < 0,
    'spec.version',
    `kstone's operator refuses a downgrade. Use ${running?.spec.version} or later.`,
  );
  return [
    ...checkStorageAndTlsKept(stored, next),
    ...(downgrade.length > 0 ? downgrade : checkUpgradePath(stored, next, running)),
  ];
}
