import type { ClusterSpec } from '../../resources/cluster.js';
import { problemIf, type FieldProblem } from '../../support/errors.js';
import {
  checkLearnersExist,
  checkManaged,
  checkNotExposed,
  checkReservedKeys,
  checkStorageAndTlsKept,
  checkUpgradePath,
} from '../common/checks.js';
import type { Declaration, Running } from '../provider.js';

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

export function validateChange(stored: ClusterSpec, next: ClusterSpec, running: Running | undefined): FieldProblem[] {
  return [...checkStorageAndTlsKept(stored, next), ...checkUpgradePath(stored, next, running)];
}
