import type { MemberStatus } from './cluster-status.js';
import type { ClusterSpec } from './cluster.js';
import { versionGap, versionsOf } from './version.js';

/**
 * The spec fields, as JSON, that a cluster needs to start on this cluster's retained data.
 * Size and version come from the members, which may never have reached the spec.
 */
export function retainedRecordOf(spec: ClusterSpec, members: MemberStatus[]): string {
  const { provider, size, version, storage, tls, image, providerOptions, auth, spread, peerNetwork } = spec;
  const ranVersion = versionGap(version, members) ? versionsOf(members).at(-1) : version;
  const ran = { size: members.length || size, version: ranVersion };
  const expose = spec.expose?.serviceName ? { serviceName: spec.expose.serviceName } : undefined;
  return JSON.stringify({ provider, ...ran, storage, tls, image, providerOptions, auth, expose, spread, peerNetwork });
}
