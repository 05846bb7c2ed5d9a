import type { ClusterSpec } from '../../api/cluster.js';
import {
  describeFault,
  describeNoUpgradePath,
  knownFaultOf,
  minorOf,
  stopsBetween,
  upgradePath,
} from '../../api/etcd-releases.js';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { compareVersions, versionParts } from '../../api/version.js';
import type { RunningCluster } from '../../core/contract/admission.js';
import type { Declaration } from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { sameJson, valueAt } from '../../lib/json.js';
import { compareQuantities } from '../../lib/quantity.js';
import { flagName } from './managed-spec.js';

/** Flags that set a member's identity, addresses, storage or certificates. */
const RESERVED_FLAG =
  /^(name|data-dir|wal-dir|config-file|force-new-cluster|proxy.*|discovery.*|strict-reconfig-check|listen-.*-urls|(initial-)?advertise-.*-urls|initial-cluster.*|(peer-)?(cert-file|key-file|trusted-ca-file|client-cert-auth|auto-tls)|peer-cert-allowed-.*)$/;

function checkReservedFlags({ args = [], pod }: ClusterSpec): FieldProblem[] {
  const message = 'The provider sets this itself, or it would endanger the cluster. Remove it.';
  const variables = (pod?.env ?? []).map(({ name }) =>
    /^ETCD_(.*)/.exec(name)?.[1]?.toLowerCase().replaceAll('_', '-'),
  );
  const flags = args.map(flagName);
  return [
    ...flags.flatMap((flag, index) => problemIf(RESERVED_FLAG.test(flag), `spec.args[${index}]`, message)),
    ...variables.flatMap((flag, index) => {
      const path = `spec.pod.env[${index}].name`;
      if (flag && RESERVED_FLAG.test(flag)) return [{ path, message }];
      const twice = 'Is also set in spec.args, and etcd refuses to start with both. Remove one.';
      return problemIf(flag && flags.includes(flag), path, twice);
    }),
  ];
}

export const OWN_CERTIFICATES = 'The certificates are your own, so put the names into those. Remove it.';

/** The checks common to every provider that creates clusters. */
export function checkManaged({ name, spec }: Declaration): FieldProblem[] {
  return [
    ...problemIf(
      !spec.context,
      'spec.context',
      'Is required. Name a registered context, or give the hub an ETCDHUB_DEFAULT_CONTEXT.',
    ),
    // There is no default: upgrading the hub must never change which etcd runs.
    ...problemIf(!spec.version, 'spec.version', 'Is required, with its patch level, as in 3.6.17.'),
    ...problemIf(
      !/^[a-z]/.test(name),
      'metadata.name',
      'Must start with a letter, as the Services named after it must.',
    ),
    ...checkReservedFlags(spec),
    ...problemIf(
      spec.expose?.hostnames?.length && !spec.tls?.enabled,
      'spec.expose.hostnames',
      'These go into certificates, and the cluster has no TLS. Remove them.',
    ),
  ];
}

export function checkNotExposed({ expose }: ClusterSpec): FieldProblem[] {
  const message =
    'The operator makes Services for use inside the context only. Remove it, or choose the native provider.';
  return problemIf(expose?.type && expose.type !== 'ClusterIP', 'spec.expose.type', message);
}

/** No operator takes a password. With TLS it has the hub's certificate, whose user gets the root role. */
export function checkOperatorCanLogIn({ auth, tls }: ClusterSpec): FieldProblem[] {
  const message =
    'Without TLS the operator has no way to log in, and could no longer manage the members. Use TLS, or the native provider.';
  return problemIf(auth?.enabled && !tls?.enabled, 'spec.auth.enabled', message);
}

export function checkReservedKeys(
  spec: ClusterSpec,
  field: 'labels' | 'annotations',
  reserved: RegExp,
  owner: string,
  parent: 'pod' | 'expose' = 'pod',
): FieldProblem[] {
  return Object.keys(spec[parent]?.[field] ?? {}).flatMap((key) =>
    problemIf(reserved.test(key), `spec.${parent}.${field}.${key}`, `${owner} reserves this name. Remove it.`),
  );
}

/** Volumes and the URLs' scheme are fixed when the cluster is made. */
export function checkStorageAndTlsKept(stored: ClusterSpec, next: ClusterSpec): FieldProblem[] {
  const kept = (path: string, value: string | number | boolean | undefined, isSame: boolean): FieldProblem[] => {
    const remedy = 'Set it back, or delete the cluster and declare it again.';
    return problemIf(!isSame, `spec.${path}`, `Cannot be changed: it is ${value ?? 'unset'}. ${remedy}`);
  };
  const { size, storageClassName } = stored.storage ?? {};
  return [
    ...kept('storage.size', size, compareQuantities(size ?? 0, next.storage?.size ?? 0) === 0),
    ...kept('storage.storageClassName', storageClassName, storageClassName === next.storage?.storageClassName),
    ...kept('tls.enabled', stored.tls?.enabled, stored.tls?.enabled === next.tls?.enabled),
  ];
}

function faultInVersionChange(from: string, next: ClusterSpec, canStop: boolean): string | undefined {
  const { version: to = '' } = next;
  if (compareVersions(to, from) === 0) return undefined;
  if (minorOf(to) < minorOf(from))
    return `A member runs ${from}, and etcd never goes back a minor version. Use a 3.${minorOf(from)} release or a later one.`;
  const known = knownFaultOf(to);
  if (known) return describeFault(to, known);
  const [first, second] = stopsBetween(from, to, maintenancePolicyOf(next).upgradeVia);
  if (!first) return describeNoUpgradePath(from, to);
  const oneAtATime = `A member runs ${from}, and the way to ${to} leads through ${first}. The hub cannot make this operator stop there, so use ${first} first.`;
  return second && !canStop ? oneAtATime : undefined;
}

/** The operators take any version, and a member that is given the wrong one does not come back. */
export function checkUpgradePath(
  stored: ClusterSpec,
  next: ClusterSpec,
  running: RunningCluster | undefined,
  canStop: boolean,
): FieldProblem[] {
  const [oldest] = running?.versions ?? [];
  const fault = oldest && stored.version !== next.version ? faultInVersionChange(oldest, next, canStop) : undefined;
  return problemIf(fault, 'spec.version', fault ?? '');
}

export function warnOfUpgradePath(stored: ClusterSpec, next: ClusterSpec): FieldProblem[] {
  const path = upgradePath(stored.version ?? '', next.version ?? '', maintenancePolicyOf(next).upgradeVia) ?? [];
  const message = `The members will run ${path.join(', then ')}, with a backup before each. The context must be able to pull each image.`;
  return problemIf(path.length > 1, 'spec.version', message);
}

export function checkFixedFields(paths: string[], stored: ClusterSpec, next: ClusterSpec): FieldProblem[] {
  const message = 'Cannot be changed: the operator reads it only when it makes the cluster. Set it back.';
  return paths
    .filter((path) => !sameJson(valueAt(stored, path.split('.')), valueAt(next, path.split('.'))))
    .map((path) => ({ path: `spec.${path}`, message }));
}

/** For an operator that has fields for a few of etcd's flags. `patterns` has the values that it takes, by flag. */
export function checkFlags({ args = [] }: ClusterSpec, patterns: Record<string, RegExp>): FieldProblem[] {
  const known = Object.keys(patterns);
  return args.flatMap((arg, index) => {
    const [flag, path] = [flagName(arg), `spec.args[${index}]`];
    if (!known.includes(flag))
      return [{ path, message: `The operator sets only these flags: ${known.join(', ')}. Remove it.` }];
    const message = `The operator takes only a value that matches ${patterns[flag]?.source}.`;
    return problemIf(!patterns[flag]?.test(arg.slice(flag.length + 3)), path, message);
  });
}

/** The flags that most operators have fields for. */
export const TUNING_FLAGS = {
  'quota-backend-bytes': /^[1-9]\d{0,14}$/,
  'snapshot-count': /^[1-9]\d{0,14}$/,
  'auto-compaction-mode': /^(periodic|revision)$/,
  'auto-compaction-retention': /^(\d+|(\d+(\.\d+)?(ms|s|m|h))+)$/,
};

export function checkLearnersExist({ version }: ClusterSpec): FieldProblem[] {
  return problemIf(
    version && versionParts(version)[1] < 4,
    'spec.version',
    'Members join as learners, so use etcd 3.4 or later.',
  );
}
