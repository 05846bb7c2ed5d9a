import type { OperationRequest } from '../../api/operation.js';
import { Reason } from '../../api/reason.js';
import { blocked, wait, type Requeue } from '../contract/hook-result.js';
import type { EngineOrder, MemberProgress } from '../contract/member-progress.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';

// The whole protocol between an operation and the engine. It passes through the cluster's row, so it survives a crash
// of either side: the operation writes an `EngineOrder`, and the engine writes what `reportOf` reads.

/** What the engine has last said, for the running operation. */
export interface EngineReport {
  /** The `order` under which a pass last found no member step left: '' for none, and `undefined` while one is due. */
  steadyFor?: string;
  /** The provider is changing the members, and is not blocked. */
  isChanging: boolean;
  /** The operation without which the provider cannot go on. */
  wanted?: OperationRequest;
  /** What the engine waits for, as a requeue for the operation. */
  requeue: Requeue;
}

const RECHECK_MS = 300;

export function reportOf({ progress }: ClusterRecord): EngineReport {
  const { chain, members, synced, blocked: isBlocked } = progress;
  const { steadyFor, wanted, patienceMs } = members ?? {};
  // While the engine is steady, its condition dates from before it was given new work.
  const isCurrent = synced?.status === 'False' && steadyFor === undefined;
  let requeue = wait('Starting', 'Starting', RECHECK_MS);
  if (isCurrent && isBlocked) requeue = blocked(synced.reason, synced.message);
  else if (isCurrent || synced?.reason === Reason.ContextUnreachable)
    requeue = wait(synced.reason, synced.message, RECHECK_MS);
  return {
    steadyFor,
    wanted,
    requeue: { ...requeue, patienceMs },
    isChanging: Boolean(chain && members) && steadyFor === undefined && !isBlocked,
  };
}

/** This and the next two change the record in memory. The progress is stored when the pass ends. */
export function noteProgress({ progress }: ClusterRecord, changes: MemberProgress): void {
  progress.members = { ...progress.members, ...changes };
}

export function noteBusy(record: ClusterRecord): void {
  noteProgress(record, { steadyFor: undefined, wanted: undefined, patienceMs: undefined });
}

/** Reports that the stored order has been carried out. */
export function noteSteady(record: ClusterRecord): void {
  noteProgress(record, { steadyFor: orderOf(record).order ?? '', wanted: undefined });
}

export function orderOf({ operation }: ClusterRecord): EngineOrder {
  return operation ?? {};
}
