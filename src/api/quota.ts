import type { ClusterSpec } from './cluster.js';

export const DEFAULT_QUOTA_BYTES = 2 * 1024 ** 3;
export const QUOTA_FLAG = 'quota-backend-bytes';
export const RETENTION_FLAG = 'auto-compaction-retention';

type Settings = Pick<ClusterSpec, 'args' | 'pod'>;

export function etcdVariableOf(flag: string): string {
  return `ETCD_${flag.toUpperCase().replaceAll('-', '_')}`;
}

/** The value that the spec gives one of etcd's settings, as a flag or as an environment variable. */
export function etcdSettingOf({ args = [], pod }: Settings, flag: string): string | undefined {
  const arg = args.findLast((one) => one.startsWith(`--${flag}=`));
  return arg?.slice(flag.length + 3) ?? pod?.env?.findLast(({ name }) => name === etcdVariableOf(flag))?.value;
}

/** The backend quota in bytes. A negative setting turns etcd's quota off, and gives `Infinity`. */
export function quotaOf(spec: Settings): number {
  const given = Number(etcdSettingOf(spec, QUOTA_FLAG));
  return given < 0 ? Infinity : given || DEFAULT_QUOTA_BYTES;
}

/** Sets the quota flag and removes its variable, since etcd does not start with a setting given both ways. */
export function withQuota<Spec extends Settings>(spec: Spec, bytes: number): Spec {
  const args = [...(spec.args ?? []).filter((arg) => !arg.startsWith(`--${QUOTA_FLAG}=`)), `--${QUOTA_FLAG}=${bytes}`];
  const env = spec.pod?.env?.filter(({ name }) => name !== etcdVariableOf(QUOTA_FLAG));
  return { ...spec, args, pod: env ? { ...spec.pod, env } : spec.pod };
}
