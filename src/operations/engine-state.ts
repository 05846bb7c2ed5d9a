import type { ClusterRecord } from '../clusters/cluster.entity.js';
import { blocked, done, wait, type Holdup, type HookResult } from '../providers/hook-result.js';
import type { OperationRecord } from './operation.entity.js';

const LOOK_AGAIN_MS = 300;

/** What the engine last said, as what holds an operation up. */
function engineHoldup({ progress: { synced, members, blocked: isBlocked } }: ClusterRecord): Holdup {
  if (synced?.reason === 'ContextUnreachable') return wait(synced.reason, synced.message, LOOK_AGAIN_MS);
  // While it is steady, its last word is from before it was given anything to do.
  if (synced?.status !== 'False' || members?.steadyFor !== undefined)
    return wait('Starting', 'Starting', LOOK_AGAIN_MS);
  return isBlocked ? blocked(synced.reason, synced.message) : wait(synced.reason, synced.message, LOOK_AGAIN_MS);
}

export function carriedOut(cluster: ClusterRecord, order: string): HookResult {
  return cluster.progress.members?.steadyFor === order ? done : engineHoldup(cluster);
}

/** Holds an operation back while the engine is changing the members. One that is stuck is changing nothing. */
export function awaitCalm(cluster: ClusterRecord): HookResult {
  const { chain, members, blocked: isBlocked } = cluster.progress;
  if (!chain || !members || members.steadyFor !== undefined || isBlocked) return done;
  return wait('Updating', `Waiting for a change to end. ${engineHoldup(cluster).message}`, LOOK_AGAIN_MS);
}

/** An operation that waits for a dead member must not stand in the way of its replacement. */
export function mustGiveWay({ request }: OperationRecord, { progress, operation }: ClusterRecord): string | undefined {
  const wanted = progress.members?.wanted;
  if (wanted?.type !== 'ReplaceMember' || operation?.exclusive) return undefined;
  if (request.type === 'RecoverQuorum' || (request.type === 'ReplaceMember' && !operation?.order)) return undefined;
  if (request.type === 'ReplaceMember' && request.member === wanted.member) return undefined;
  return `It gave way to the replacement of ${wanted.member}. ${progress.synced?.message}`;
}
