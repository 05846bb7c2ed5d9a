import type { ClusterPhase, ClusterStatus, Health, MemberStatus } from '../../../api/cluster-status.js';
import type { EtcdCluster } from '../../../api/cluster.js';
import { findCondition, type Condition } from '../../../api/conditions.js';
import { API_VERSION } from '../../../api/metadata.js';
import { Reason } from '../../../api/reason.js';
import { versionGap } from '../../../api/version.js';
import type { HealthReason } from '../../../clients/etcd/survey.js';
import { presentDeclaredMetadata } from '../stored-object.js';
import { lineageOf } from './cluster-lineage.js';
import type { ClusterRecord } from './cluster.entity.js';
import { presentOldSide } from './old-side-view.js';
import { outcomeOfDeletion, pauseHoldsDeletion } from './pending-deletion.js';
import type { ReadingDetail } from './reading.entity.js';
import { presentSpread } from './spread-view.js';

type ObservedState = ReadingDetail & { health: Health };
type Obstacle = Pick<Condition, 'reason' | 'message' | 'lastTransitionTime'>;

function unknownState(reason: HealthReason, message: string, since: Date): ObservedState {
  const lastTransitionTime = since.toISOString();
  return {
    health: 'Unknown',
    reason,
    message,
    members: [],
    generation: 0,
    everHadQuorum: false,
    healthChangedAt: lastTransitionTime,
    conditions: [{ type: 'EtcdAvailable', status: 'Unknown', reason, message, lastTransitionTime }],
  };
}

/** What the last reading still says. A stale reading keeps its facts and loses its verdicts. */
function observedStateOf({ reading, createdAt }: ClusterRecord, now: Date): ObservedState {
  if (!reading) return unknownState('NotPolled', 'The cluster has not been polled yet', createdAt);
  if (now <= reading.staleAt) return { ...reading.detail, health: reading.health };
  const message = `The last reading, from ${reading.observedAt.toISOString()}, is too old to trust`;
  const { clusterId, everHadQuorum, generation, members } = reading.detail;
  const unconfirmed = members.map((member): MemberStatus => ({
    ...member,
    healthy: false,
    error: 'not polled lately',
  }));
  return {
    ...unknownState('ReadingStale', message, reading.staleAt),
    clusterId,
    everHadQuorum,
    generation,
    members: unconfirmed,
  };
}

/** Describes how etcd's number of voters, or its version, differs from the spec. `undefined` if no gap is seen. */
function gapOf(
  { spec }: ClusterRecord,
  { members, health, conditions }: ObservedState,
): Pick<Obstacle, 'reason' | 'message'> | undefined {
  if (spec.size === undefined || spec.paused || health === 'Unknown') return undefined;
  const voters = members.filter(({ role }) => role !== 'Learner').length;
  if (voters !== spec.size)
    return { reason: 'Resizing', message: `etcd has ${voters} voting members, and the spec asks for ${spec.size}` };
  const gap = versionGap(spec.version, members);
  // The provider's condition may explain the gap.
  const reached = findCondition(conditions, 'VersionReached');
  return gap
    ? { reason: 'VersionDiffers', message: reached?.message.startsWith(gap) ? reached.message : gap }
    : undefined;
}

/** An operator accepts a spec long before it has carried it out, so etcd has the last word on the phase. */
function phaseOf(record: ClusterRecord, observed: ObservedState): ClusterPhase {
  if (record.deletionRequestedAt) return 'Deleting';
  const { phase } = record.progress;
  if (phase !== 'Running' || record.spec.size === undefined) return phase;
  if (!observed.everHadQuorum) return 'Creating';
  return gapOf(record, observed) ? 'Updating' : 'Running';
}

function syncedCondition(record: ClusterRecord): Condition {
  const { progress, generation, createdAt, deletionRequestedAt } = record;
  const { synced } = progress;

  if (deletionRequestedAt && pauseHoldsDeletion(record.spec)) {
    return {
      type: 'Synced',
      status: 'Unknown',
      reason: Reason.Paused,
      message:
        `The deletion waits while spec.paused is set. Once that is unset, ${outcomeOfDeletion(record.spec)}. ` +
        'Under deletionPolicy Orphan the hub lets go of it as it is',
      lastTransitionTime: synced?.lastTransitionTime ?? deletionRequestedAt.toISOString(),
      observedGeneration: generation,
    };
  }
  if (synced?.observedGeneration === generation) return synced;
  return {
    type: 'Synced',
    status: 'Unknown',
    reason: 'Pending',
    message: 'The hub has not acted on this spec yet',
    lastTransitionTime: synced?.lastTransitionTime ?? createdAt.toISOString(),
    observedGeneration: generation,
  };
}

function readyCondition(record: ClusterRecord, observed: ObservedState, synced: Condition): Condition {
  const since = { lastTransitionTime: observed.healthChangedAt };
  const pausedWhileRunning =
    synced.reason === Reason.Paused && record.progress.phase === 'Running' && !record.deletionRequestedAt;
  const gap = gapOf(record, observed);
  const obstacles: (Obstacle | false)[] = [
    synced.status !== 'True' && !pausedWhileRunning && synced,
    observed.health !== 'Healthy' && { reason: observed.reason, message: observed.message, ...since },
    observed.generation !== record.generation && {
      reason: 'NotPolled',
      message: 'Not polled since the spec changed',
      ...since,
    },
    gap !== undefined && { ...gap, lastTransitionTime: synced.lastTransitionTime },
  ];
  const [first, ...others] = obstacles.filter((obstacle) => obstacle !== false);
  const common = { type: 'Ready', observedGeneration: record.generation };
  if (!first) {
    const lastTransitionTime = [synced.lastTransitionTime, observed.healthChangedAt].sort()[1] ?? '';
    return { ...common, status: 'True', reason: 'Ready', message: observed.message, lastTransitionTime };
  }
  const lastTransitionTime = [first, ...others].map((obstacle) => obstacle.lastTransitionTime).sort()[0] ?? '';
  return { ...common, status: 'False', reason: first.reason, message: first.message, lastTransitionTime };
}

function selectedCondition({ setState, context, createdAt }: ClusterRecord): Condition[] {
  if (!setState) return [];
  const { name, unselectedAt } = setState;
  const common = { type: 'SelectedBySet', lastTransitionTime: unselectedAt ?? createdAt.toISOString() };
  if (!unselectedAt)
    return [{ ...common, status: 'True', reason: 'Selected', message: `It follows the EtcdClusterSet ${name}` }];
  const message = `The EtcdClusterSet ${name} no longer selects context ${context}. The cluster runs on as it is, until you delete it`;
  return [{ ...common, status: 'False', reason: 'ContextNotSelected', message }];
}

function otherPlacementOf({ other }: ClusterRecord): ClusterStatus['otherPlacement'] {
  if (!other) return undefined;
  const { context, provider, targetNamespace } = other.spec;
  return { role: other.role, context, provider, targetNamespace };
}

function statusOf(record: ClusterRecord, now: Date): ClusterStatus {
  const observed = observedStateOf(record, now);
  const synced = syncedCondition(record);
  const { members, health } = observed;
  const healthy = health === 'Unknown' ? '?' : members.filter((member) => member.healthy).length;
  const spread = presentSpread(record, members, health !== 'Unknown');
  const contexts = spread.spread?.contexts.flatMap(({ context, size, voters }) => (size + voters > 0 ? context : []));
  return {
    phase: phaseOf(record, observed),
    health,
    placement: { context: record.context ?? undefined, contexts, provider: record.provider },
    otherPlacement: otherPlacementOf(record),
    oldSides: record.oldSides.length > 0 ? record.oldSides.map(presentOldSide) : undefined,
    runningSpec: record.declaredSpec ? record.spec : undefined,
    observedAt: record.reading?.observedAt.toISOString(),
    observedGeneration: record.progress.observedGeneration,
    clusterId: observed.clusterId,
    faultTolerance: observed.faultTolerance,
    memberSummary: members.length > 0 ? `${healthy}/${members.length}` : undefined,
    endpoints: record.progress.published.endpoints,
    ...spread,
    clusterAlarms: observed.clusterAlarms,
    peers: observed.peers,
    lastBackup: record.lastBackup ?? undefined,
    lastDrill: record.lastDrill ?? undefined,
    lineage: observed.everHadQuorum ? { id: lineageOf(record).id, previous: record.lineage?.previous } : undefined,
    recoveryWindows: record.recoveryWindows ?? undefined,
    operation: record.operation ? { id: record.operation.id, type: record.operation.type } : undefined,
    conditions: [
      readyCondition(record, observed, synced),
      synced,
      ...observed.conditions,
      ...selectedCondition(record),
    ],
    providerStatus: record.progress.published.providerStatus,
  };
}

/** The cluster as users see it. Verdicts are computed on each read, so that none outlives its evidence. */
export function presentCluster(record: ClusterRecord, now = new Date()): EtcdCluster {
  return {
    apiVersion: API_VERSION,
    kind: 'EtcdCluster',
    metadata: presentDeclaredMetadata(record),
    spec: record.declaredSpec ?? record.spec,
    status: statusOf(record, now),
  };
}
