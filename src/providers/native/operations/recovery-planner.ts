import { Injectable } from '@nestjs/common';
import type { SnapshotFacts } from '../../../api/backup.js';
import type { RequestOf } from '../../../api/operation.js';
import { readMetrics, revisionIn } from '../../../clients/etcd/metrics.js';
import { quorumOf } from '../../../clients/etcd/quorum.js';
import { hasQuorum, type Observation } from '../../../clients/etcd/survey.js';
import { ProviderScopeFactory } from '../../../core/access/provider-scope-factory.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { ClusterScope } from '../../../core/contract/scope.js';
import { refusalOfVersion } from '../../../core/contract/seed.js';
import { findScope, isLost } from '../../../core/contract/siblings.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { describeKeptVolumes } from '../../../core/inventory/clusters/kept-volumes.js';
import { PeerStore } from '../../../core/inventory/clusters/peer.store.js';
import { MemberAccess } from '../../../core/operations/member-access.js';
import { OperationBackups } from '../../../core/operations/operation-backups.js';
import { notSafe } from '../../../core/operations/procedure.js';
import { invalid, messageOf, Refusal } from '../../../lib/errors.js';
import { withDeadline } from '../../../lib/time.js';
import { count, listOf, sentence } from '../../../lib/words.js';
import { memberOf } from '../../operator-kit/member-hooks.js';
import { memberHooks } from '../member-hooks.js';
import { upgradePathOf } from '../membership/upgrade-path.js';
import { viewPeer } from '../membership/workloads.js';
import { METRICS_PORT } from '../names.js';
import { peerDialTargetOf, PORT_TIMEOUT_MS } from '../ports.js';
import { findPeer } from './find-peer.js';

type Request = RequestOf<'RecoverQuorum'>;

/** What is left of one voter. */
interface VoterState {
  peer: Peer;
  /** The voter's volume will outlast its pod, and its member has no CORRUPT alarm. */
  hasData: boolean;
  /** `undefined` if the member could not be asked. */
  revision?: number;
  appliedIndex: number;
  isReady: boolean;
  /** Its context cannot be used. */
  isUnseen?: boolean;
}

/** Where a recovery takes its data from, and what that may lose. */
export interface RecoverySource {
  survivor?: Peer;
  backup?: { uid: string; name: string };
  version?: string;
  /** The highest revision that any client may have seen, as far as the hub knows. */
  highestRevision: number;
  warnings: string[];
}

const SURVEY_TIMEOUT_MS = 60_000;

/** Why the cluster must not be recovered now, or `undefined` if it may be. */
export function whyNotToRecover(observation: Observation): string | undefined {
  if (hasQuorum(observation))
    return `The cluster has quorum, so there is nothing to recover. ${sentence(observation.message)} To go back to a backup or to an earlier time, use Rewind.`;
  if (observation.health === 'Unknown')
    return `The hub cannot see the members, which may be serving. ${sentence(observation.message)} Repair that first.`;
  return undefined;
}

/** Asks the metrics port, since a member that starts without quorum serves no clients. */
function revisionOf(scope: ClusterScope, peer: Peer): Promise<number | undefined> {
  return withDeadline(PORT_TIMEOUT_MS, scope.signal, async (signal) =>
    revisionIn(await readMetrics(await peerDialTargetOf(scope, peer, METRICS_PORT), signal)),
  ).catch(() => undefined);
}

function describeLastQuorum({ reading }: ClusterRecord): string {
  const last = reading?.detail.lastQuorum;
  return last
    ? `The hub last saw quorum at ${last.time}, at revision ${last.revision}.`
    : 'The hub has never seen quorum.';
}

/** Whether the revisions since a backup are all writes. Whatever bumps the revision also makes a new cluster ID. */
function areRevisionsComparable(
  { uid, reading }: ClusterRecord,
  backupOf: string | null,
  { clusterId }: SnapshotFacts,
): boolean {
  return backupOf === uid && clusterId === reading?.detail.clusterId;
}

function describeLoss(cluster: ClusterRecord, voterStates: VoterState[], revision: number | undefined): string {
  const [last, seen] = [cluster.reading?.detail.lastQuorum, describeLastQuorum(cluster)];
  if (revision === undefined) return `Every write that it had not applied will be lost, acknowledged or not. ${seen}`;
  const known = Math.max(last?.revision ?? 0, ...voterStates.map((one) => one.revision ?? 0)) - revision;
  return `Every write after revision ${revision} will be lost: ${known > 0 ? `at least ${count(known, 'revision')}` : 'none that the hub has seen, but the last that were acknowledged may be among them'}. ${seen}`;
}

function describeAlternatives(voterStates: VoterState[], survivor: Peer | undefined): string[] {
  const intact = voterStates.filter(({ hasData }) => hasData);
  const silent = intact.filter(({ peer, revision }) => revision === undefined && peer !== survivor);
  const doomed = voterStates.filter(({ hasData, revision }) => !hasData && revision !== undefined);
  const names = (some: VoterState[]): string => listOf(some.map(({ peer }) => peer.name));
  return [
    intact.length >= quorumOf(voterStates.length) &&
      `${names(intact)} still have their volumes. If ${quorumOf(voterStates.length)} of them run again, quorum returns and nothing is lost.`,
    silent.length > 0 && `${names(silent)} could not be asked, and may be further ahead.`,
    doomed.length > 0 &&
      `The claim of ${names(doomed)} is being deleted, and its data goes when it is stopped. Save it first, with etcdctl snapshot save.`,
    'The cluster gets a new ID and keeps its address. Watchers must list again. The old volume claims are set aside.',
  ].filter((warning) => warning !== false);
}

/** Finds out what is left of a cluster that has lost its quorum. It makes no changes. */
@Injectable()
export class RecoveryPlanner {
  constructor(
    private readonly members: MemberAccess,
    private readonly peers: PeerStore,
    private readonly scopes: ProviderScopeFactory,
    private readonly backups: OperationBackups,
  ) {}

  /** Chooses the survivor or the backup to recover from. Throws a refusal. */
  async chooseSource(cluster: ClusterRecord, request: Request): Promise<RecoverySource> {
    const observation = await this.members.observe(cluster);
    const objection = whyNotToRecover(observation);
    if (objection) throw notSafe(objection);
    const voterStates = await withDeadline(SURVEY_TIMEOUT_MS, undefined, (signal) =>
      this.survey(cluster, observation, signal),
    ).catch((error: unknown) => {
      throw new Refusal('ContextUnreachable', `Cannot look at the members' volumes: ${messageOf(error)}`);
    });
    const source = request.backup
      ? await this.fromBackup(cluster, request.backup, voterStates)
      : this.fromSurvivor(cluster, request.member, voterStates);
    const revisions = [cluster.reading?.detail.lastQuorum?.revision, ...voterStates.map(({ revision }) => revision)];
    return {
      ...source,
      highestRevision: Math.max(...revisions.map((revision) => revision ?? 0), 0),
      warnings: [
        ...source.warnings,
        ...describeKeptVolumes(cluster),
        ...describeAlternatives(voterStates, source.survivor),
      ],
    };
  }

  /** Why the cluster may still serve, or `undefined`. A ready pod reads with a quorum, which the hub may not reach. */
  async whyMayStillServe(cluster: ClusterRecord, observation: Observation): Promise<string | undefined> {
    const voterStates = await withDeadline(SURVEY_TIMEOUT_MS, undefined, (signal) =>
      this.survey(cluster, observation, signal),
    );
    const ready = voterStates.filter(({ isReady }) => isReady).map(({ peer }) => peer.name);
    if (ready.length < quorumOf(voterStates.length)) return undefined;
    return `Kubernetes shows ${listOf(ready)} as ready, so they may be serving. Nothing is stopped while it does`;
  }

  private async survey(cluster: ClusterRecord, { members }: Observation, signal: AbortSignal): Promise<VoterState[]> {
    const lead = (await this.scopes.open(cluster, { dryRun: true })).at(signal);
    const voters = (await this.peers.present(cluster)).filter(
      // A promotion may have come just before quorum was lost, and never have been recorded.
      (peer) => peer.state !== 'Joining' || (memberOf(peer, members)?.role ?? 'Learner') !== 'Learner',
    );
    return Promise.all(
      voters.map(async (peer) => {
        const scope = findScope(lead, peer.placementId);
        if (!scope)
          return { peer, hasData: !isLost(lead, peer.placementId), appliedIndex: 0, isReady: false, isUnseen: true };
        const joined: Peer = { ...peer, state: 'Joined' };
        const seen = await viewPeer(scope.objects, joined, await memberHooks.makeWorkload(scope, joined));
        const member = memberOf(peer, members);
        const revision = member?.revision ?? (await revisionOf(scope, peer));
        const hasData = !seen.volumeLost && !member?.alarms.includes('CORRUPT');
        return {
          peer,
          hasData,
          revision,
          appliedIndex: member?.raftAppliedIndex ?? 0,
          isReady: seen.pod?.ready === true,
        };
      }),
    );
  }

  private fromSurvivor(
    cluster: ClusterRecord,
    given: string | undefined,
    voterStates: VoterState[],
  ): Omit<RecoverySource, 'highestRevision'> {
    const named =
      given &&
      findPeer(
        voterStates.map(({ peer }) => peer),
        given,
      );
    if (named && voterStates.some(({ peer, isUnseen }) => peer === named && isUnseen))
      throw notSafe(`Context ${named.context} of ${named.name} cannot be used. Choose another member.`);
    const intact = voterStates.filter(({ hasData, isUnseen }) => hasData && !isUnseen);
    const [chosen] = intact
      .filter(({ peer, revision }) => (named ? peer === named : revision !== undefined || intact.length === 1))
      .sort((a, b) => (b.revision ?? 0) - (a.revision ?? 0) || b.appliedIndex - a.appliedIndex);
    if (!chosen) {
      const { lastBackup } = cluster;
      const backup = lastBackup
        ? `Give a backup: the last good one is ${lastBackup.name}, from ${lastBackup.time}.`
        : 'The hub knows no good backup of it.';
      if (named) throw notSafe(`The data of ${named.name} is gone or damaged. Choose another member. ${backup}`);
      if (intact.length === 0)
        throw notSafe(
          ['No member has a claim that will outlast its pod.', ...describeKeptVolumes(cluster), backup].join(' '),
        );
      const names = listOf(intact.map(({ peer }) => peer.name));
      throw notSafe(
        `None of ${names} runs, so the hub cannot tell which is furthest ahead. Start one, or name a member. ${backup}`,
      );
    }
    const { peer: survivor, revision } = chosen;
    const warning = `The data comes from ${survivor.name}. ${describeLoss(cluster, voterStates, revision)}`;
    return { survivor, version: survivor.spec.version, warnings: [warning] };
  }

  private async fromBackup(
    cluster: ClusterRecord,
    name: string,
    voterStates: VoterState[],
  ): Promise<Omit<RecoverySource, 'highestRevision'>> {
    const { namespace, spec, progress } = cluster;
    const backup = await this.backups.requireCompleted({ namespace, name });
    const { facts } = backup;
    const { etcdVersion, revision, snapshotTime, keyCount } = facts;
    const { settledVersion: version = spec.version } = upgradePathOf(
      spec,
      voterStates.map(({ peer }) => peer),
      progress.members,
    );
    const unfit = refusalOfVersion(version, etcdVersion);
    if (unfit) throw invalid('backup', unfit);
    const isCountable = areRevisionsComparable(cluster, backup.clusterUid, facts);
    const loss = isCountable
      ? describeLoss(cluster, voterStates, revision)
      : 'Every write that is not in it will be lost. The hub cannot count them, since a restore, a move or a ' +
        `recovery may have bumped the revision. ${describeLastQuorum(cluster)}`;
    const fresher = voterStates.find((one) => one.hasData && (one.revision ?? 0) > (isCountable ? revision : 0));
    const warnings = [
      `The data comes from the backup ${name}, with ${count(keyCount, 'key')}, taken at ${snapshotTime}. ${loss}`,
      backup.clusterUid !== cluster.uid &&
        `That backup is not of this cluster, but of ${backup.source} as it then was.`,
      backup.flag !== null && `That backup is flagged: ${backup.flag.message}`,
      fresher !== undefined &&
        `${fresher.peer.name} still has the cluster's later data. Going on from it would lose less.`,
    ];
    return { backup: { uid: backup.uid, name }, version, warnings: warnings.filter((warning) => warning !== false) };
  }
}
