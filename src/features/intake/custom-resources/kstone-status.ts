import type { MemberStatus } from '../../../api/cluster-status.js';
import type { EtcdCluster } from '../../../api/cluster.js';
import { findCondition } from '../../../api/conditions.js';
import { formatAddress, formatEndpoint, parseAddress, parseEndpoint } from '../../../lib/address.js';
import type { JsonObject } from '../../../lib/json.js';
import type { SpecRejection } from './resource.js';

export interface KstoneCondition {
  type: string;
  status: string;
  startTime?: string;
  endTime?: string;
  reason?: string;
}

export interface KstoneStatus {
  phase?: string;
  serviceName?: string;
  conditions?: KstoneCondition[];
  members?: JsonObject[];
}

/** In kstone, Running means that every member is healthy, and UnHealthy covers both Degraded and Unavailable. */
function phaseOf({ status }: EtcdCluster): string {
  if (status.phase === 'Pending') return 'Creating';
  if (status.phase !== 'Running') return status.phase;
  return { Healthy: 'Running', Degraded: 'UnHealthy', Unavailable: 'UnHealthy', Unknown: 'Unknown' }[status.health];
}

function memberOf({ spec, status }: EtcdCluster, member: MemberStatus): JsonObject[] {
  const [clientUrl = ''] = member.clientURLs;
  const endpoint = parseEndpoint(clientUrl);
  // kstone lists only the members that have started.
  if (!endpoint) return [];
  const mapped = parseAddress(spec.connection?.addressMap?.[formatAddress(endpoint)] ?? '');
  const unwell = status.health === 'Unknown' ? 'UnKnown' : 'UnHealthy';
  return [
    {
      name: member.name,
      memberId: BigInt(`0x${member.id}`).toString(),
      endpoint: endpoint.host,
      port: String(endpoint.port),
      clientUrl,
      extensionClientUrl: mapped ? formatEndpoint({ ...endpoint, ...mapped }) : clientUrl,
      version: member.version ?? '',
      role: member.role === 'Unknown' ? 'UnKnown' : member.role,
      status: member.healthy ? 'Running' : unwell,
      errors: member.error ? [member.error] : undefined,
    },
  ];
}

/** One `Create` and at most one `Update`. A False condition is under way, and its `reason` is what it waits for. */
function conditionsOf(written: KstoneCondition[], pending: string | undefined, now: Date): KstoneCondition[] {
  const time = now.toISOString().replace(/\.\d+/, '');
  const last = written.at(-1);
  if (last?.status === 'False') {
    const { type, startTime } = last;
    const outcome = pending === undefined ? { status: 'True', endTime: time } : { status: 'False', reason: pending };
    return [...written.slice(0, -1), { type, startTime, ...outcome }];
  }
  if (pending === undefined)
    return last ? written : [{ type: 'Create', status: 'True', startTime: time, endTime: time }];
  const begun = { type: last ? 'Update' : 'Create', status: 'False', startTime: time, reason: pending };
  return [...written.filter(({ type }) => type !== 'Update'), begun];
}

/** A cluster's status as kstone's dashboard, API and inspections read it. */
export function kstoneStatusOf(
  written: KstoneStatus,
  cluster: EtcdCluster | undefined,
  rejection: SpecRejection | undefined,
  now: Date,
): KstoneStatus {
  const synced = findCondition(cluster?.status.conditions, 'Synced');
  const pending = rejection?.message ?? (synced?.status === 'True' ? undefined : (synced?.message ?? ''));
  const members = cluster?.status.members.flatMap((member) => memberOf(cluster, member)) ?? [];
  // A member that was recorded before the hub came is kept, and is not said to be running.
  const unseen = written.members?.map((member) => ({ ...member, role: 'UnKnown', status: 'UnKnown' }));
  return {
    phase: cluster ? phaseOf(cluster) : 'Unknown',
    serviceName: cluster?.status.endpoints[0] ?? written.serviceName,
    conditions: conditionsOf(written.conditions ?? [], pending, now),
    members: members.length > 0 ? members : unseen,
  };
}
