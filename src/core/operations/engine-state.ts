import { blocked, done, wait, type HookResult, type Requeue } from '../contract/hook-result.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import type { OperationRecord } from './operation.entity.js';

const RECHECK_MS = 300;

/** Turns the engine's last `Synced` condition into a requeue for the operation. */
function requeueFromEngine({ progress: { synced, members, blocked: isBlocked } }: ClusterRecord): Requeue {
  if (synced?.reason === 'ContextUnreachable') return wait(synced.reason, synced.message, RECHECK_MS);
  // While the engine is steady, its condition dates from before it was given this work.
  if (synced?.status !== 'False' || members?.steadyFor !== undefined) return wait('Starting', 'Starting', RECHECK_MS);
  return isBlocked ? blocked(synced.reason, synced.message) : wait(synced.reason, synced.message, RECHECK_MS);
}

/** Returns `done` once the engine has seen `order`, and has no member step left to take. */
export function awaitOrderCarriedOut(cluster: ClusterRecord, order: string): HookResult {
  return cluster.progress.members?.steadyFor === order ? done : requeueFromEngine(cluster);
}

/** Makes an operation wait while the engine changes the members. A blocked engine is changing no member. */
export function awaitEngineIdle(cluster: ClusterRecord): HookResult {
  const { chain, members, blocked: isBlocked } = cluster.progress;
  if (!chain || !members || members.steadyFor !== undefined || isBlocked) return done;
  return wait('Updating', `Waiting for a change to end. ${requeueFromEngine(cluster).message}`, RECHECK_MS);
}

/** Why the operation must fail, or `undefined`. Waiting for a dead member must not block that member's replacement. */
export function reasonToGiveWay(
  { request }: OperationRecord,
  { progress, operation }: ClusterRecord,
): string | undefined {
  const wanted = progress.members?.wanted;
  if (wanted?.type !== 'ReplaceMember' || operation?.exclusive) return undefined;
  if (request.type === 'RecoverQuorum' || (request.type === 'ReplaceMember' && !operation?.order)) return undefined;
  if (request.type === 'ReplaceMember' && request.member === wanted.member) return undefined;
  return `It gave way to the replacement of ${wanted.member}. ${progress.synced?.message}`;
}
