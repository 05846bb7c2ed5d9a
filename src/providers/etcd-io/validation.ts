import type { ClusterSpec } from '../../api/cluster.js';
import type { RunningCluster } from '../../core/contract/admission.js';
import type { Declaration } from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import {
  checkLearnersExist,
  checkManaged,
  checkNotExposed,
  checkReservedKeys,
  checkStorageAndTlsKept,
  checkUpgradePath,
} from '../operator-kit/checks.js';

export function validate(declaration: Declaration): FieldProblem[] {
  const { spec } = declaration;
  return [
    ...checkManaged(declaration),
    ...checkNotExposed(spec),
    ...checkReservedKeys(spec, 'labels', /^(app|controller)$/, 'The operator'),
    ...problemIf(
      spec.tls?.enabled,
      'spec.tls.enabled',
      'The operator issues certificates, but its members speak only plain HTTP. Remove it, or choose another provider.',
    ),
    ...checkLearnersExist(spec),
  ];
}

export function validateChange(
  stored: ClusterSpec,
  next: ClusterSpec,
  running: RunningCluster | undefined,
): FieldProblem[] {
  return [...checkStorageAndTlsKept(stored, next), ...checkUpgradePath(stored, next, running)];
}
