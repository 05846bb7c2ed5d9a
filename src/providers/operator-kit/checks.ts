import type { ClusterSpec } from '../../api/cluster.js';
import { versionParts } from '../../api/version.js';
import type { RunningCluster } from '../../core/contract/admission.js';
import type { Declaration } from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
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

/** The operators take any version, and a member that is given the wrong one does not come back. */
export function checkUpgradePath(
  stored: ClusterSpec,
  next: ClusterSpec,
  running: RunningCluster | undefined,
): FieldProblem[] {
  const [oldest] = running?.versions ?? [];
  if (!oldest || stored.version === next.version) return [];
  const [, from] = versionParts(oldest);
  const [, to] = versionParts(next.version);
  const message = `A member runs ${oldest}, and etcd moves one minor version at a time, upwards. Use a 3.${from} or 3.${from + 1} release.`;
  return problemIf(to < from || to > from + 1, 'spec.version', message);
}

export function checkLearnersExist({ version }: ClusterSpec): FieldProblem[] {
  return problemIf(
    version && versionParts(version)[1] < 4,
    'spec.version',
    'Members join as learners, so use etcd 3.4 or later.',
  );
}
