import type { EntityManager } from 'typeorm';
import type { ClusterRecord, OperationState } from '../clusters/cluster.entity.js';
import type { Attempt } from '../jobs/attempt.js';
import type { Holdup, HookResult } from '../providers/hook-result.js';
import type { OperationRequest } from '../resources/operation.js';
import { Refusal } from '../support/errors.js';
import type { JsonObject } from '../support/json.js';
import type { OperationRecord, StoredStep } from './operation.entity.js';

export type PlannedStep = Pick<
  StoredStep,
  'action' | 'description' | 'member' | 'exclusive' | 'interruptible' | 'urgent'
> & {
  memo?: JsonObject;
};

export interface Plan<Request = OperationRequest> {
  steps: PlannedStep[];
  warnings: string[];
  /** The request with what it left open filled in. */
  request?: Request;
}

export interface PlanOptions {
  dryRun: boolean;
  /** Throws a refusal if the caller may not reach what these fields name. */
  authorize(fields: object): void;
}

export function toStored(step: PlannedStep): StoredStep {
  return { memo: {}, ...step, phase: 'Pending' };
}

/** One go at one step, with the cluster's lock held. */
export interface Turn<Request = OperationRequest> extends Attempt {
  operation: OperationRecord;
  request: Request;
  step: StoredStep;
  cluster: ClusterRecord;
  /** Adds to the step's memo. Pass a transaction's manager to store that together with what it tells of. */
  remember(memo: JsonObject, manager?: EntityManager): Promise<void>;
  /** Puts these in the place of the steps after this one. */
  replan(steps: PlannedStep[]): Promise<void>;
  /** Has the engine carry out what is now stored. Done once it has, and every member is healthy. */
  followEngine(orders?: Pick<OperationState, 'clearedVersion'>): Promise<HookResult>;
}

/** `wait` should pass by itself. `blocked` fails the operation if it lasts. */
export type StepResult = Holdup | { outcome: 'done'; message?: string };

export function doneWith(message: string): StepResult {
  return { outcome: 'done', message };
}

/** The operation is no longer wanted, and ends as Cancelled. */
export class Superseded extends Error {}

export function notSafe(message: string): Refusal {
  return new Refusal('NotSafe', message);
}

/** One type of operation. A step may run twice, never sleeps, and throws a `Failure` if it cannot succeed. */
export interface Procedure<Request = OperationRequest> {
  /** Looks at the cluster, and changes nothing. Throws a refusal that gives the numbers and the next step. */
  plan(cluster: ClusterRecord, request: Request, options: PlanOptions): Promise<Plan<Request>>;
  /** Runs in the transaction that stores the operation, and is rolled back in a dry run. */
  begin?(manager: EntityManager, cluster: ClusterRecord, request: Request): Promise<void>;
  run(turn: Turn<Request>): Promise<StepResult>;
  /** The message of an operation that has completed. By default, that of its last step. */
  summarize?(steps: StoredStep[]): string;
  /** Takes back what an operation that has failed, or was cancelled, has left half done. */
  undo?(turn: Turn<Request>): Promise<StepResult>;
  /** Whether it has gone so far that it can only be finished. */
  isPastReturn?(cluster: ClusterRecord, operation: OperationRecord): Promise<boolean>;
}
