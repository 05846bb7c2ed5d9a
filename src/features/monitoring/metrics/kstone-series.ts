import type { EtcdCluster } from '../../../api/cluster.js';
import { isSwitchedOn } from '../../../api/inspection-settings.js';
import type { Finding } from '../../../api/inspection.js';
import type { FindingRecord } from '../../../core/findings/finding.entity.js';
import { OTHER_PREFIXES, type PrefixFigures } from '../../inspections/index.js';
import { detailOf } from './cluster-series.js';
import type { Exposition, MetricFamily, SeriesLabels } from './exposition.js';

function family(name: string, help: string, type?: 'counter'): MetricFamily {
  return { name: `kstone_inspection_${name}`, help, type };
}

const HEALTHY = family('etcd_endpoint_healthy', 'Whether the member is healthy.');
const ALARM = family('etcd_endpoint_alarm', 'Whether the member has the alarm.');
const KEY_GAP = family('etcd_node_diff_total', "The spread of the members' key counts at one revision.");
const REVISION_GAP = family(
  'etcd_node_revision_diff_total',
  "The spread of the members' revisions that lag does not explain.",
);
const INDEX_GAP = family('etcd_node_raft_index_diff_total', "The spread of the members' raft indexes.");
const APPLIED_GAP = family('etcd_node_raft_applied_index_diff_total', "The spread of the members' applied indexes.");
const KEYS = family('etcd_key_total', 'The keys under a prefix.');
const REQUESTS = family('etcd_request_total', 'The writes under a prefix.', 'counter');
const BACKUPS = family('etcd_backup_files', 'The good backups of the last day.');
const FAILED_BACKUPS = family('etcd_failed_backup_files', 'The slots missed since the last good backup.');
const FAILURES = family('failed_num', 'The inspections that came to no verdict.', 'counter');

const KSTONE_INSPECTIONS = ['healthy', 'alarm', 'consistency', 'request', 'backupcheck'];

function spread(values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? Math.max(...known) - Math.min(...known) : undefined;
}

function addMembers(out: Exposition, labels: SeriesLabels, { spec, status }: EtcdCluster): void {
  const { members, health, clusterAlarms = [] } = status;
  for (const { id, clientURLs, healthy, alarms } of members) {
    const [url = id] = clientURLs;
    // Under kstone's operator, every member advertises the same address.
    const endpoint = members.filter((other) => other.clientURLs[0] === url).length > 1 ? `${url}#${id}` : url;
    if (isSwitchedOn(spec, 'healthy')) out.add(HEALTHY, { ...labels, endpoint }, healthy);
    if (!isSwitchedOn(spec, 'alarm') || health === 'Unknown') continue;
    for (const alarmType of ['NOSPACE', 'CORRUPT'])
      out.add(ALARM, { ...labels, endpoint, alarmType }, [...alarms, ...clusterAlarms].includes(alarmType));
  }
  if (!isSwitchedOn(spec, 'consistency') || health === 'Unknown') return;
  out.add(INDEX_GAP, labels, spread(members.map(({ raftIndex }) => raftIndex)));
  out.add(APPLIED_GAP, labels, spread(members.map(({ raftAppliedIndex }) => raftAppliedIndex)));
}

/** Adds series with kstone's names and labels, plus `namespace`, without which clusters of one name would collide. */
export function addKstoneSeries(
  out: Exposition,
  cluster: EtcdCluster,
  findings: Finding[],
  stored: FindingRecord[],
): void {
  const labels = { clusterName: cluster.metadata.name, namespace: cluster.metadata.namespace };
  addMembers(out, labels, cluster);
  out.add(KEY_GAP, labels, detailOf(findings, 'consistency', 'keyCountGap'));
  out.add(REVISION_GAP, labels, detailOf(findings, 'consistency', 'revisionGap'));
  out.add(BACKUPS, labels, detailOf(findings, 'backupcheck', 'backupsInLastDay'));
  out.add(FAILED_BACKUPS, labels, detailOf(findings, 'backupcheck', 'missedSlots'));
  for (const { prefix, keys, puts, deletes } of detailOf<PrefixFigures[]>(findings, 'request', 'prefixes') ?? []) {
    const [etcdPrefix = '', resourceName = ''] =
      prefix === OTHER_PREFIXES ? [prefix] : prefix.replace(/^\//, '').split('/');
    const grouped = { ...labels, etcdPrefix, resourceName };
    out.add(KEYS, grouped, keys);
    out.add(REQUESTS, { ...grouped, grpcMethod: 'PUT' }, puts);
    out.add(REQUESTS, { ...grouped, grpcMethod: 'Delete' }, deletes);
  }
  for (const { type, failures } of stored)
    if (KSTONE_INSPECTIONS.includes(type)) out.add(FAILURES, { ...labels, inspectionType: type }, failures);
}
