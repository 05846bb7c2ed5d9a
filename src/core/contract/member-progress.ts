import type { OperationRequest } from '../../api/operation.js';

/** The progress of member changes, for a provider that manages the members itself. */
export interface MemberProgress {
  /** The last version that every member has run. */
  settledVersion?: string;
  /** A later version that a member has been given since. */
  begunVersion?: string;
  /** Set if the last pass had no member step left: the operation's `order` that the pass saw, or '' if it saw none. */
  steadyFor?: string;
  /** The operation without which the provider cannot go on. */
  wanted?: OperationRequest;
  /** That of the requeue with which the last pass ended. */
  patienceMs?: number;
}

/** What the running operation asks of the engine. Only that operation writes it. */
export interface EngineOrder {
  /** The engine makes no changes while this is set. */
  exclusive?: boolean;
  /** Names a change that has been stored for the provider to carry out. */
  order?: string;
  /** A backup has been taken, and the members may be given this version. */
  clearedVersion?: string;
}
