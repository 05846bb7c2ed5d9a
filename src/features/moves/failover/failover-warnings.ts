import type { ClusterSpec } from '../../../api/cluster.js';
import { qualifiedName } from '../../../api/metadata.js';
import type { Observation } from '../../../clients/etcd/survey.js';
import { lineageOf } from '../../../core/inventory/clusters/cluster-lineage.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import type { PastData } from '../../../core/operations/operation-backups.js';
import type { OperationRecord } from '../../../core/operations/operation.entity.js';
import { isEmpty } from '../../../lib/json.js';
import { count, formatSpan, listOf } from '../../../lib/words.js';

interface FailoverFacts {
  data: PastData;
  /** The highest revision that the hub has seen the cluster at. */
  seen: number;
  observation: Observation;
  spec: ClusterSpec;
  keepsCa: boolean;
  /** The cluster's provider offers RecoverQuorum. */
  canRecover: boolean;
  superseded?: OperationRecord;
}

export function describeLoss(cluster: ClusterRecord, data: PastData, seen: number): string {
  const { time, revision, backup, facts } = data;
  const source = backup ? `the backup ${backup.name}` : 'the log';
  const age = formatSpan(Math.max(0, Date.now() - Date.parse(time)));
  const keys = facts ? `, with ${count(facts.keyCount, 'key')}` : '';
  const isSameLineage = data.lineage === lineageOf(cluster).id;
  const isSameEtcd = isSameLineage && data.clusterId === cluster.reading?.detail.clusterId;
  const known =
    seen > revision
      ? `The hub saw the cluster at revision ${seen}, so at least ${count(seen - revision, 'revision')} would be lost`
      : 'The hub saw no later write. Any that it did not see would be lost';
  const earlier = isSameLineage
    ? "That is from before the cluster's last rewind, recovery, move or failover, and lacks all since"
    : 'That is of another lineage than the data that the cluster had last, which would all be lost';
  const loss = isSameEtcd ? known : earlier;
  return `The data is from ${time}, ${age} ago: revision ${revision} of ${source}${keys}. ${loss}.`;
}

function describeOldSide({ spec }: ClusterRecord, { health }: Observation): string {
  const fence = spec.connection ? 'makes it refuse writes' : 'stops it';
  return health === 'Unknown' || spec.connection
    ? `The hub cannot see the old members. They may still be serving, and then two clusters take writes, and a lock can have two holders. Cut their applications off if you can. Once the old side answers, the hub ${fence}, and reports the keys that only it has.`
    : 'The old members have no quorum. The hub stops them, sets their volumes aside, and reports the keys that only they have.';
}

function describeCredentials({ spec, keepsCa }: FailoverFacts): string {
  const hosts = spec.expose?.hostnames ?? [];
  const address =
    hosts.length > 0 ? `Point ${listOf(hosts)} at status.endpoints` : 'Applications must dial status.endpoints';
  if (!spec.tls?.enabled) return `${address}.`;
  return keepsCa
    ? `${address}. Their certificates go on working.`
    : `${address}. The hub did not issue the old certificates, so they also need the new ones in status.providerStatus.clientSecret.`;
}

export function warningsFor(cluster: ClusterRecord, facts: FailoverFacts): string[] {
  const { data, seen, observation, spec, superseded } = facts;
  const hasSurvivor = facts.canRecover && observation.members.some(({ revision }) => revision !== undefined);
  const warnings = [
    describeLoss(cluster, data, seen),
    ...data.warnings,
    describeOldSide(cluster, observation),
    hasSurvivor && `A member still answers, so etcdhub recover-quorum ${qualifiedName(cluster)} may lose less.`,
    describeCredentials(facts),
    'The cluster gets a new ID. Watchers must list again, and each lease starts its time again.',
    cluster.standing === 'Unchecked' &&
      "The hub's database is from a dump. Make sure that the cluster has not been moved or failed over since.",
    cluster.spec.spread && 'It runs in one context afterwards. The next edit of spec.spread spreads it again.',
    superseded && `Its ${superseded.type} is dropped where it stands.`,
    cluster.spec.connection &&
      !spec.args?.some((arg) => arg.includes('auto-compaction')) &&
      "The import's flags cannot be read now, so the cluster gets native's defaults, with its compaction. Give others as spec.args.",
    !isEmpty(cluster.spec.providerOptions) &&
      `spec.providerOptions is for the ${cluster.provider} provider, and is left behind.`,
  ];
  return warnings.filter((warning) => typeof warning === 'string');
}
