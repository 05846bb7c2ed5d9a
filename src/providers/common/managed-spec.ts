import type { ClusterSpec } from '../../resources/cluster.js';
import type { PodSettings } from '../../resources/pod-settings.js';
import { canonicalQuantity, compareQuantities } from '../../resources/quantity.js';
import type { FieldProblem } from '../../support/errors.js';
import type { Declaration } from '../provider.js';

/** The spec of a cluster that a provider creates, with every default filled in. */
export interface ManagedSpec extends ClusterSpec {
  targetNamespace: string;
  size: number;
  storage: { size: string; storageClassName?: string };
  tls: { enabled: boolean };
  image: { repository: string };
  pod: PodSettings;
  args: string[];
}

export const MANAGED_FIELDS = ['targetNamespace', 'size', 'version', 'storage', 'tls', 'image', 'args'];

export function managedSpecOf({ namespace, spec }: Pick<Declaration, 'namespace' | 'spec'>): ManagedSpec {
  return {
    ...spec,
    targetNamespace: spec.targetNamespace ?? namespace,
    size: spec.size ?? 3,
    storage: { ...spec.storage, size: canonicalQuantity(spec.storage?.size ?? '8Gi') },
    tls: { enabled: spec.tls?.enabled ?? true },
    image: { repository: spec.image?.repository ?? 'quay.io/coreos/etcd' },
    pod: spec.pod ?? {},
    args: spec.args ?? [],
  };
}

export function versionParts(version: string | undefined): [major: number, minor: number, patch: number] {
  const [major = 0, minor = 0, patch = 0] = (version ?? '').split(/[.-]/).map(Number);
  return [major, minor, patch];
}

export function checkManaged({ name, spec }: Declaration): FieldProblem[] {
  const problems: FieldProblem[] = [];
  if (!spec.context) problems.push({ path: 'spec.context', message: 'Is required. Name a registered context.' });
  // There is no default: upgrading the hub must never change which etcd runs.
  if (!spec.version)
    problems.push({ path: 'spec.version', message: 'Is required, with its patch level, as in 3.6.17.' });
  if (!/^[a-z]/.test(name)) {
    problems.push({ path: 'metadata.name', message: 'Must start with a letter, as the Services named after it must.' });
  }
  return problems;
}

/** Volumes and the URLs' scheme are fixed when the cluster is made. */
export function checkStorageAndTlsKept(stored: ClusterSpec, next: ClusterSpec): FieldProblem[] {
  const fixed = [
    ['storage.size', stored.storage?.size, compareQuantities(stored.storage?.size ?? 0, next.storage?.size ?? 0) === 0],
    [
      'storage.storageClassName',
      stored.storage?.storageClassName,
      stored.storage?.storageClassName === next.storage?.storageClassName,
    ],
    ['tls.enabled', stored.tls?.enabled, stored.tls?.enabled === next.tls?.enabled],
  ] as const;
  return fixed
    .filter(([, , kept]) => !kept)
    .map(([path, value]) => ({
      path: `spec.${path}`,
      message: `Cannot be changed: it is ${value ?? 'unset'}. Set it back, or delete the cluster and declare it again.`,
    }));
}

export function flagName(arg: string): string {
  return arg.replace(/^--/, '').replace(/=.*$/, '');
}

/** Flags that set a member's identity, addresses, storage or certificates. */
const RESERVED_FLAG =
  /^(name|data-dir|wal-dir|config-file|force-new-cluster|proxy.*|discovery.*|strict-reconfig-check|listen-.*-urls|(initial-)?advertise-.*-urls|initial-cluster.*|(peer-)?(cert-file|key-file|trusted-ca-file|client-cert-auth|auto-tls)|peer-cert-allowed-.*)$/;

export function checkReservedFlags({ args = [], pod }: ClusterSpec): FieldProblem[] {
  const message = 'The provider sets this itself, or it would endanger the cluster. Remove it.';
  const variables = (pod?.env ?? []).map(({ name }) =>
    /^ETCD_(.*)/.exec(name)?.[1]?.toLowerCase().replaceAll('_', '-'),
  );
  const flags = args.map(flagName);
  return [
    ...flags.flatMap((flag, index) => (RESERVED_FLAG.test(flag) ? [{ path: `spec.args[${index}]`, message }] : [])),
    ...variables.flatMap((flag, index) => {
      const path = `spec.pod.env[${index}].name`;
      if (flag && RESERVED_FLAG.test(flag)) return [{ path, message }];
      const twice = 'Is also set in spec.args, and etcd refuses to start with both. Remove one.';
      return flag && flags.includes(flag) ? [{ path, message: twice }] : [];
    }),
  ];
}
