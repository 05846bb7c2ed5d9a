import type { OperationRequest } from '../../api/operation.js';

/** The progress of member changes. A provider that leaves the members to an operator has only `steadyFor` and `wanted`. */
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
  /** Set from when a cluster begins to spread until nothing is left of that. */
  spread?: SpreadProgress;
}

export interface SpreadProgress {
  /** By peer name. */
  contextOf?: Record<string, string>;
  /** The IDs of the placements that have been seen to reach each other, and their slowest round trip. */
  linked?: string[];
  roundTripMs?: number;
  /** By placement ID: when its context last came back, or `null` while it is away. */
  returnedAt?: Record<string, string | null>;
  /** The ID of the one placement whose disruption budget allows an eviction. */
  mayEvictIn?: string;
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
