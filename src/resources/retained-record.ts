import type { MemberStatus } from './cluster-status.js';
import type { ClusterSpec } from './cluster.js';
import { versionGap, versionsOf } from './version.js';

/** What a cluster must be declared with to start on its data. That is the members', who may never have reached the spec. */
export function retainedRecordOf(spec: ClusterSpec, members: MemberStatus[]): string {
  const { provider, size, version, storage, tls, image, providerOptions, auth } = spec;
  const ran = {
    size: members.length || size,
    version: versionGap(version, members) ? versionsOf(members).at(-1) : version,
  };
  return JSON.stringify({ provider, ...ran, storage, tls, image, providerOptions, auth });
}
