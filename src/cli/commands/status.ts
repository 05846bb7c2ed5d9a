import type { EtcdBackupPolicy } from '../../api/backup-policy.js';
import type { EtcdBackupSchedule } from '../../api/backup-schedule.js';
import type { DrillResult, EtcdBackup } from '../../api/backup.js';
import type { EtcdClusterSet } from '../../api/cluster-set.js';
import type { ClusterEvent } from '../../api/cluster-status.js';
import type { EtcdCluster } from '../../api/cluster.js';
import type { Page } from '../../api/listing.js';
import type { EtcdRestore } from '../../api/restore.js';
import type { EtcdUser } from '../../api/user.js';
import { count, listOf } from '../../lib/words.js';
import { Api, isNotFound, type ServerOptions } from '../api.js';
import { windowTable } from '../backup-tables.js';
import { conditionOf } from '../conditions.js';
import { contextsOf } from '../contexts-of.js';
import { CommandError, EXIT, usageError } from '../exit.js';
import { tabulate } from '../listing.js';
import { apiPathOf, idOf, parseKindAndName } from '../object-ref.js';
import { ago, formatAge, isDataFormat, print, printData, printResult, type OutputFormat } from '../output.js';
import { formatProgress } from '../progress.js';
import { runningSpecOf } from '../running-spec.js';
import { formatTable, type Cell } from '../table-layout.js';
import { eventTable, memberTable, peerTable, setMemberTable, sizeOf, spreadTable } from '../tables.js';
import { joinText, tinted, type Text } from '../text.js';
import { describeUser } from '../user-tables.js';

type BackupResource = EtcdBackup | EtcdBackupSchedule | EtcdBackupPolicy | EtcdRestore;

type Facts = Record<string, string | number | undefined>;

function describeDrill(drill: DrillResult | undefined): string | undefined {
  if (!drill?.completionTime) return drill?.message;
  const duration = drill.durationSeconds === undefined ? '' : `, in ${drill.durationSeconds}s`;
  return `${drill.phase} ${ago(drill.completionTime)}${duration}. ${drill.message}`;
}

function factsOf(work: BackupResource): Facts {
  switch (work.kind) {
    case 'EtcdBackup': {
      const { status } = work;
      return {
        Flagged: status.flag && `${status.flag.reason}. ${status.flag.message}`,
        Cluster: status.cluster ?? work.spec.source.clusterURL,
        'Cluster ID': status.clusterId,
        Lineage: status.lineage,
        etcd: status.etcdVersion,
        Taken: status.snapshotTime && `${status.snapshotTime} (${ago(status.snapshotTime)})`,
        Snapshot: sizeOf(status.snapshotSizeBytes),
        Encrypted: status.encrypted ? 'yes' : undefined,
        'SHA-256': status.sha256,
        Drill: describeDrill(status.drill),
        Progress: status.progress && formatProgress(status.progress),
      };
    }
    case 'EtcdBackupSchedule': {
      const { spec, status } = work;
      return {
        Schedule: `${spec.schedule} (${spec.timeZone})`,
        'Keeps every change for': spec.continuous?.window,
        'Next run': status.nextRunTime,
        'Last run': ago(status.lastRunTime),
        'Last good backup': ago(status.lastSuccessTime),
        'Next drill': status.nextDrillTime,
        'Last drill': describeDrill(status.lastDrill),
      };
    }
    case 'EtcdBackupPolicy': {
      const {
        spec: { template },
        status,
      } = work;
      return {
        Schedule: `${template.schedule} (${template.timeZone})`,
        'Keeps every change for': template.continuous?.window,
        ...Object.fromEntries(status.uncovered.map(({ cluster, message }) => [cluster, message])),
      };
    }
    case 'EtcdRestore': {
      const { spec, status } = work;
      return {
        From: status.objectURL ?? spec.source.backup ?? spec.source.objectURL ?? `the log of ${spec.source.cluster}`,
        Cluster: spec.clusterTemplate.clusterName,
        "Snapshot's time": status.snapshotTime,
        "Snapshot's revision": status.snapshotRevision,
        Progress: status.progress && formatProgress(status.progress),
      };
    }
  }
}

/** Whether `etcdhub status` exits 0: the object is Ready, and not a flagged backup. */
function isReadyAndUnflagged({ status }: BackupResource): boolean {
  return status.conditions[0]?.status === 'True' && !('flag' in status && status.flag);
}

function describeBackupResource(work: BackupResource): Text {
  const [ready] = work.status.conditions;
  const state = 'phase' in work.status ? work.status.phase : ready?.reason;
  const facts = Object.entries(factsOf(work)).filter(([, value]) => value !== undefined);
  const verdict = [`${idOf(work.metadata)} is `, tinted(state ?? 'Unknown'), `: ${ready?.message}`];
  const windows = 'recoveryWindows' in work.status && work.status.recoveryWindows;
  return [
    verdict,
    '\n\n',
    formatTable(facts.map(([name, value]) => [`${name}:`, value])),
    windows ? ['\n\n', tabulate(windowTable, windows)] : [],
  ];
}

export interface StatusOptions extends ServerOptions {
  namespace?: string;
  output: OutputFormat | 'wide';
}

const RECENT_EVENTS = 5;
const EDITORS: Record<string, string> = {
  CustomResource: 'its custom resource in the hub cluster',
  EtcdClusterSet: 'its set',
};

function verdictOf({ metadata, status }: EtcdCluster): Text {
  const { health, faultTolerance, observedAt } = status;
  const hasQuorum = health === 'Healthy' || health === 'Degraded';
  const margin = faultTolerance
    ? `survives ${count(faultTolerance, 'more failure')}`
    : 'would not survive another failure';
  const contexts = status.contextFaultTolerance;
  const wide = contexts ? `, or the loss of ${count(contexts, 'context')}` : '';
  const polled = observedAt ? `polled ${formatAge(observedAt)} ago` : 'not polled yet';
  return [`${idOf(metadata)} is `, tinted(health), `${hasQuorum ? ` and ${margin}${wide}` : ''} (${polled})`];
}

const OTHER_PLACEMENTS = { Target: 'Being made ready:', Bridged: 'Also has members in:', Source: 'Unreleased source:' };

function describeCluster(cluster: EtcdCluster, events: ClusterEvent[], options: StatusOptions): Text {
  const { status, metadata } = cluster;
  const { otherPlacement: other } = status;
  const otherPlace = [other?.provider, other?.context, other?.targetNamespace].filter(Boolean).join(', ');
  const facts: Cell[][] = [
    ['Last good backup:', status.lastBackup ? `${ago(status.lastBackup.time)} (${status.lastBackup.name})` : 'none'],
    ['Phase:', tinted(status.phase)],
    ['Operation:', status.operation && `${status.operation.type} (${status.operation.id})`],
    ['Provider:', status.placement.provider],
    ['Context:', contextsOf(status.placement).join(', ')],
    [
      'Round trip:',
      status.spread?.roundTripMs !== undefined ? `${status.spread.roundTripMs || 'under 5'} ms` : undefined,
    ],
    ['Target namespace:', runningSpecOf(cluster).targetNamespace],
    other ? [OTHER_PLACEMENTS[other.role], otherPlace] : [],
    ...(status.oldSides ?? []).map(({ message }) => ['Failover:', message]),
    ['Edited through:', metadata.managedBy && EDITORS[metadata.managedBy]],
    ['Cluster ID:', status.clusterId],
    ['Lineage:', status.lineage?.id],
    ['Endpoints:', status.endpoints.join(', ')],
    ...Object.entries(status.providerStatus).map(([name, value]) => [`${name}:`, value]),
  ];
  const conditions = status.conditions.map((one) => [one.type, one.status, one.reason, one.message]);
  const shares = status.spread?.contexts.map((share) => ({
    ...share,
    members: status.members.filter(({ context }) => context === share.context),
  }));
  const sections = [
    verdictOf(cluster),
    formatTable(facts.filter(([, value]) => value)),
    shares ? tabulate(spreadTable, shares) : '',
    status.members.length > 0 ? tabulate(memberTable, status.members, options) : '',
    status.peers?.length ? tabulate(peerTable, status.peers) : '',
    status.recoveryWindows ? tabulate(windowTable, status.recoveryWindows) : '',
    formatTable([['CONDITION', 'STATUS', 'REASON', 'MESSAGE'], ...conditions]),
    events.length > 0 ? tabulate(eventTable, events, options) : '',
  ];
  return joinText(sections.filter(Boolean), '\n\n');
}

async function recentEvents(api: Api, path: string): Promise<ClusterEvent[]> {
  const query = { order: 'newest', limit: String(RECENT_EVENTS) };
  return (await api.call<Page<ClusterEvent>>('GET', `${path}/events`, { query })).items.reverse();
}

async function setStatus(api: Api, path: string, options: StatusOptions): Promise<number> {
  const set = await api.call<EtcdClusterSet>('GET', path);
  const { metadata, status } = set;
  const ready = conditionOf(status, 'Ready');
  const state = ready?.status === 'True' ? tinted('Ready') : tinted('NotReady', 'not Ready');
  const verdict = [`${idOf(metadata)} is `, state, `: ${ready?.message}`];
  const members = status.clusters.length > 0 ? ['\n\n', tabulate(setMemberTable, status.clusters)] : [];
  await printResult(options, set, [verdict, members]);
  return ready?.status === 'True' ? EXIT.ok : EXIT.notReady;
}

async function workStatus(api: Api, path: string, options: StatusOptions): Promise<number> {
  const work = await api.call<BackupResource>('GET', path);
  await printResult(options, work, describeBackupResource(work));
  return isReadyAndUnflagged(work) ? EXIT.ok : EXIT.notReady;
}

async function userStatus(api: Api, path: string, options: StatusOptions): Promise<number> {
  const user = await api.call<EtcdUser>('GET', path);
  await printResult(options, user, describeUser(user));
  return conditionOf(user.status, 'Ready')?.status === 'True' ? EXIT.ok : EXIT.notReady;
}

async function withNamesakes(api: Api, name: string, notFound: Error): Promise<Error> {
  const called = (found: (EtcdCluster | EtcdClusterSet)[]): string[] =>
    found.filter(({ metadata }) => metadata.name === name).map(({ metadata }) => `${metadata.namespace}/${name}`);
  const namesakes = [
    ...called(await api.listAll<EtcdCluster>('/clusters', { search: `/${name}` })),
    ...called(await api.listAll<EtcdClusterSet>('/clustersets')).map((id) => `"etcdhub status set ${id}"`),
  ];
  return namesakes.length > 0 ? new CommandError(`${notFound.message} Did you mean ${listOf(namesakes)}?`) : notFound;
}

export async function status(words: string[], options: StatusOptions): Promise<number> {
  const target = parseKindAndName(words, options.namespace);
  if (!target) throw usageError('Name one object: etcdhub status [set|backup|schedule|policy|restore|user] NAME');
  const path = apiPathOf(target);
  const api = new Api(options);
  if (target.plural === 'clustersets') return setStatus(api, path, options);
  if (target.plural === 'users') return userStatus(api, path, options);
  if (target.plural !== 'clusters') return workStatus(api, path, options);
  const cluster = await api.call<EtcdCluster>('GET', path).catch(async (error: unknown) => {
    throw isNotFound(error) ? await withNamesakes(api, target.name, error as Error) : error;
  });
  if (isDataFormat(options.output)) await printData(options.output, cluster);
  else print(describeCluster(cluster, await recentEvents(api, path), options));
  return cluster.status.health === 'Healthy' ? EXIT.ok : EXIT.notReady;
}
