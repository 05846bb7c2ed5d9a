import type { ClusterSpec } from '../../api/cluster.js';
import { describeFault, knownFaultOf, minorOf, removalOfFlag, upgradePath } from '../../api/etcd-releases.js';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { compareVersions } from '../../api/version.js';
import type { RunningCluster } from '../../core/contract/admission.js';
import type { Declaration } from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { compareQuantities } from '../../lib/quantity.js';
import { checkLearnersExist, checkManaged, checkReservedKeys, checkStorageAndTlsKept } from '../operator-kit/checks.js';

const HUB_KEY = /^(etcdhub\.dev\/|app\.kubernetes\.io\/managed-by$)/;

function checkRemovedFlags({ args = [], version }: ClusterSpec): FieldProblem[] {
  return args.flatMap((arg, index) => {
    const minor = removalOfFlag(arg, version);
    const message = `etcd 3.${minor} has dropped this flag, and does not start with it. Remove it.`;
    return problemIf(minor, `spec.args[${index}]`, message);
  });
}

export function validate(declaration: Declaration): FieldProblem[] {
  const { spec } = declaration;
  const { version = '' } = spec;
  const known = knownFaultOf(version);
  return [
    ...checkManaged(declaration),
    ...checkLearnersExist(spec),
    // A cluster that already runs a faulty version may be adopted, so that it can be upgraded.
    ...(known?.corrupts && !spec.adopt ? [{ path: 'spec.version', message: describeFault(version, known) }] : []),
    ...checkRemovedFlags(spec),
    ...checkReservedKeys(spec, 'labels', HUB_KEY, 'The hub'),
    ...checkReservedKeys(spec, 'annotations', HUB_KEY, 'The hub'),
  ];
}

function faultInVersionChange(from: string, next: ClusterSpec): string | undefined {
  const { version: to = '' } = next;
  const order = compareVersions(to, from);
  if (order === 0) return undefined;
  if (order < 0)
    return `The members run ${from}, and the hub never downgrades. Use that or a later release, or restore an earlier backup into a new cluster.`;
  const known = knownFaultOf(to);
  if (known) return describeFault(to, known);
  if (upgradePath(from, to, maintenancePolicyOf(next).upgradeVia)) return undefined;
  return `The hub knows no way from ${from} to ${to}. Name a release of each line before 3.${minorOf(to)} in spec.maintenance.upgrade.via.`;
}

export function validateChange(
  stored: ClusterSpec,
  next: ClusterSpec,
  running: RunningCluster | undefined,
): FieldProblem[] {
  const from = running?.settledVersion ?? running?.spec.version;
  const fault = from && stored.version !== next.version ? faultInVersionChange(from, next) : undefined;
  // An increase in size that the volumes never reached can be taken back.
  const size = (running?.spec ?? stored).storage?.size ?? 0;
  const shrinks = compareQuantities(next.storage?.size ?? 0, size) < 0;
  return [
    ...checkStorageAndTlsKept(stored, { ...next, storage: { ...next.storage, size: stored.storage?.size } }),
    ...problemIf(shrinks, 'spec.storage.size', `Volumes only grow. Use ${size} or more.`),
    ...problemIf(fault, 'spec.version', fault ?? ''),
  ];
}

export function warnOfChange(stored: ClusterSpec, next: ClusterSpec): FieldProblem[] {
  const path = upgradePath(stored.version ?? '', next.version ?? '', maintenancePolicyOf(next).upgradeVia) ?? [];
  const message = `The members will run ${path.join(', then ')}, with a backup before each. The context must be able to pull each image.`;
  return problemIf(path.length > 1, 'spec.version', message);
}
