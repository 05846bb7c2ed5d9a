import type { ClusterSpec } from '../../resources/cluster.js';
import { versionParts } from '../../resources/version.js';
import { problemIf, type FieldProblem } from '../../support/errors.js';
import { checkLearnersExist, checkManaged, checkReservedKeys, checkStorageAndTlsKept } from '../common/checks.js';
import type { Declaration, Running } from '../provider.js';

const HUB_KEY = /^(etcdhub\.dev\/|app\.kubernetes\.io\/managed-by$)/;

export function validate(declaration: Declaration): FieldProblem[] {
  const { spec } = declaration;
  return [
    ...checkManaged(declaration),
    ...checkLearnersExist(spec),
    ...checkReservedKeys(spec, 'labels', HUB_KEY, 'The hub'),
    ...checkReservedKeys(spec, 'annotations', HUB_KEY, 'The hub'),
  ];
}

export function validateChange(stored: ClusterSpec, next: ClusterSpec, running: Running | undefined): FieldProblem[] {
  const version = running?.spec.version;
  const [, minor] = versionParts(version);
  const message = `The cluster runs ${version}, and the hub changes only the patch level. Use a 3.${minor} release.`;
  return [
    ...checkStorageAndTlsKept(stored, next),
    ...problemIf(running && versionParts(next.version)[1] !== minor, 'spec.version', message),
  ];
}
