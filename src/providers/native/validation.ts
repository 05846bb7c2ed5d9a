import { MANAGED_BY_LABEL } from '../../kube/owned-objects.js';
import type { ClusterSpec } from '../../resources/cluster.js';
import type { FieldProblem } from '../../support/errors.js';
import { checkManaged, checkReservedFlags, checkStorageAndTlsKept, versionParts } from '../common/managed-spec.js';
import type { Declaration } from '../provider.js';

const FIRST_MINOR_WITH_LEARNERS = 4;

export function validate(declaration: Declaration): FieldProblem[] {
  const { version, pod } = declaration.spec;
  const problems = [...checkManaged(declaration), ...checkReservedFlags(declaration.spec)];
  if (version && versionParts(version)[1] < FIRST_MINOR_WITH_LEARNERS) {
    problems.push({ path: 'spec.version', message: 'Members join as learners, so use etcd 3.4 or later.' });
  }
  for (const field of ['labels', 'annotations'] as const) {
    const reserved = Object.keys(pod?.[field] ?? {}).filter(
      (key) => key.startsWith('etcdhub.dev/') || key === MANAGED_BY_LABEL,
    );
    problems.push(
      ...reserved.map((key) => ({ path: `spec.pod.${field}.${key}`, message: 'The hub sets this itself. Remove it.' })),
    );
  }
  return problems;
}

export function validateChange(
  stored: ClusterSpec,
  next: ClusterSpec,
  running: ClusterSpec | undefined,
): FieldProblem[] {
  const problems = checkStorageAndTlsKept(stored, next);
  const [, minor] = versionParts(running?.version);
  if (running && versionParts(next.version)[1] !== minor) {
    const message = `The cluster runs ${running.version}, and the hub changes only the patch level. Use a 3.${minor} release.`;
    problems.push({ path: 'spec.version', message });
  }
  return problems;
}
