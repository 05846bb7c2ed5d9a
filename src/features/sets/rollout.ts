import type { SetMemberState } from '../../api/cluster-set.js';

/** A selected context, and what is known of its cluster. */
export interface RolloutTarget {
  context: string;
  canary: boolean;
  /** `doubtful`: silent only briefly. One lost probe, or a restart of the hub, must not let a rollout skip a canary. */
  reach: 'reachable' | 'doubtful' | 'dead';
  /** Why the cluster cannot be given the set's declaration. */
  refusal?: string;
  cluster?: {
    /** The cluster has been given the current declaration. */
    current: boolean;
    ready: boolean;
    /** The message of the cluster's Ready condition. */
    message: string;
    blocked: boolean;
    paused: boolean;
    deleting: boolean;
    /** When the cluster was declared, if it has yet to run. */
    startingSince?: number;
    /** The fields that the cluster's operator has not passed on to the members. */
    deferred?: string;
    /** When the unfinished rollout changed the cluster. */
    changedAt?: number;
    failed?: boolean;
  };
}

export interface RolloutRules {
  maxConcurrent: number;
  deadlineMs: number;
}

/** Where one target is in the rollout. */
export type RolloutTargetStatus<T extends RolloutTarget = RolloutTarget> = {
  target: T;
  state: SetMemberState;
  message?: string;
};

function statusOf(
  { cluster, reach, refusal }: RolloutTarget,
  { deadlineMs }: RolloutRules,
  now: number,
): Omit<RolloutTargetStatus, 'target'> {
  if (!cluster) return refusal ? { state: 'Refused', message: refusal } : { state: 'Creating' };
  const { current, paused, changedAt, failed, message } = cluster;
  if (cluster.deleting) return { state: 'Deleting', message };
  if (!current && !refusal && !paused && reach !== 'dead') return { state: 'Waiting' };
  // A paused cluster is Ready on whatever it ran before, which proves nothing about a change.
  const onTrial = changedAt !== undefined;
  const sound = cluster.ready && !(onTrial && paused);
  // A failure stands until the cluster is sound, whatever else happens to the cluster or to its context.
  if (failed && !sound) return { state: 'Failed', message: refusal ?? (paused ? 'It is paused' : message) };
  if (refusal) return { state: 'Refused', message: refusal };
  if (!current) return { state: paused ? 'Paused' : 'Unreachable' };
  if (sound && cluster.deferred)
    return { state: 'Deferred', message: `Its operator has not passed ${cluster.deferred} on to the running members` };
  if (sound) return { state: 'Ready' };
  if (reach === 'dead') return { state: 'Unreachable' };
  if (!onTrial) return { state: 'NotReady', message };
  if (paused) return { state: 'Updating', message: 'It was paused during its turn' };
  const overdue = reach === 'reachable' && now - changedAt > deadlineMs;
  return { state: cluster.blocked || overdue ? 'Failed' : 'Updating', message };
}

export function rolloutStatusesOf<T extends RolloutTarget>(
  targets: T[],
  rules: RolloutRules,
  now: number,
): RolloutTargetStatus<T>[] {
  return targets.map((target) => ({ target, ...statusOf(target, rules, now) }));
}

/** Whether the cluster is new, and may yet become Ready by itself. */
export function isStarting({ cluster }: RolloutTarget, { deadlineMs }: RolloutRules, now: number): boolean {
  if (cluster?.startingSince === undefined || cluster.blocked || cluster.paused) return false;
  return now - cluster.startingSince <= deadlineMs;
}

/** The clusters to change now: none after a failure, and only canaries while a canary is unproven. */
export function nextInRollout<T extends RolloutTarget>(
  statuses: RolloutTargetStatus<T>[],
  { maxConcurrent }: RolloutRules,
): T[] {
  const inState = (wanted: SetMemberState): T[] =>
    statuses.filter(({ state }) => state === wanted).map(({ target }) => target);
  if (inState('Failed').length > 0) return [];
  const updating = inState('Updating');
  const waiting = inState('Waiting');
  // A cluster that the last template broke is fixed first, so it tries the new template before a sound cluster does.
  const broken = waiting.filter(({ cluster }) => cluster?.changedAt !== undefined && !cluster.ready);
  // A change that has not reached a canary's members has not been tried.
  const untried = inState('Deferred').filter(({ cluster }) => cluster?.changedAt !== undefined);
  const canaryPending = [...waiting, ...updating, ...untried, ...inState('Creating')].some(({ canary }) => canary);
  const queue = broken.length > 0 ? broken : waiting.filter(({ canary }) => canary || !canaryPending);
  return queue.filter(({ reach }) => reach === 'reachable').slice(0, Math.max(0, maxConcurrent - updating.length));
}
