import type { ClusterSpec } from '../../resources/cluster.js';
import { findProblems } from '../../resources/validation.js';
import type { FieldProblem } from '../../support/errors.js';
import { checkManaged, checkReservedFlags, checkStorageAndTlsKept, versionParts } from '../common/managed-spec.js';
import type { Declaration } from '../provider.js';
import { optionsSchema } from './translation.js';

export function validate(declaration: Declaration): FieldProblem[] {
  const { providerOptions = {}, expose, tls } = declaration.spec;
  const problems = [
    ...checkManaged(declaration),
    ...checkReservedFlags(declaration.spec),
    ...findProblems(optionsSchema, providerOptions, ['spec', 'providerOptions']),
  ];
  if (expose?.type && expose.type !== 'ClusterIP') {
    problems.push({
      path: 'spec.expose.type',
      message: "kstone's operator makes only a ClusterIP Service. Remove it.",
    });
  }
  if (!tls?.enabled && Object.keys(providerOptions).length > 0) {
    problems.push({ path: 'spec.providerOptions', message: 'These options are for TLS. Turn it on, or remove them.' });
  }
  return problems;
}

/** The operator's webhook refuses these. Refusing them here keeps the cluster from sticking in Updating. */
export function validateChange(
  stored: ClusterSpec,
  next: ClusterSpec,
  running: ClusterSpec | undefined,
): FieldProblem[] {
  const problems = checkStorageAndTlsKept(stored, next);
  const [, runningMinor, runningPatch] = versionParts(running?.version);
  const [, minor, patch] = versionParts(next.version);
  if (minor < runningMinor || (minor === runningMinor && patch < runningPatch)) {
    const message = `kstone's operator refuses a downgrade. Use ${running?.version} or later.`;
    problems.push({ path: 'spec.version', message });
  }
  return problems;
}
