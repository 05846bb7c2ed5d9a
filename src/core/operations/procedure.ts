import type { EntityManager } from 'typeorm';
import type { PlannedKeys } from '../../api/going-back.js';
import type { OperationRequest } from '../../api/operation.js';
import { Refusal } from '../../lib/errors.js';
import type { JsonObject } from '../../lib/json.js';
import type { Attempt } from '../../platform/runtime/attempt.js';
import type { HookResult, Requeue } from '../contract/hook-result.js';
import type { EngineOrder } from '../contract/member-progress.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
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
  /** The request, with its defaults filled in. */
  request?: Request;
  /** Shown by a dry run, and never stored: viewers may read operations, and not keys. */
  keys?: PlannedKeys;
}

export interface PlanOptions {
  dryRun: boolean;
  /** The operation that this one would take the place of. */
  superseded?: OperationRecord;
  /** Throws a refusal if the caller may not reach what these fields name. */
  authorize(fields: object): void;
}

export function toStoredStep(step: PlannedStep): StoredStep {
  return { memo: {}, ...step, phase: 'Pending' };
}

/** What a procedure is given for one run of one step. The cluster's lock is held throughout. */
export interface StepContext<Request = OperationRequest> extends Attempt {
  operation: OperationRecord;
  request: Request;
  step: StoredStep;
  cluster: ClusterRecord;
  /** Adds to the step's memo. Pass a transaction's manager to store the memo together with the change it records. */
  remember(memo: JsonObject, manager?: EntityManager): Promise<void>;
  /** Replaces all the steps after the current one with `steps`. */
  replan(steps: PlannedStep[]): Promise<void>;
  /** Has the engine carry out what is now stored. Returns `done` once it has, and every member is healthy. */
  followEngine(orders?: Pick<EngineOrder, 'clearedVersion'>): Promise<HookResult>;
}

/** `wait` should pass by itself. `blocked` fails the operation if it lasts. */
export type StepResult = Requeue | { outcome: 'done'; message?: string };

export function doneWith(message: string): StepResult {
  return { outcome: 'done', message };
}

/** The operation is no longer wanted, and ends as Cancelled. */
export class Superseded extends Error {}

/** For what a plan asks of a provider. */
export const LOOKUP_MS = 15_000;

export const RESTART_DOWNTIME_WARNING = 'With fewer than three members, the cluster is down during each restart.';

export function notSafe(message: string): Refusal {
  return new Refusal('NotSafe', message);
}

/** One type of operation. A step may run twice, never sleeps, and throws a `Failure` if it cannot succeed. */
export interface Procedure<Request = OperationRequest> {
  /** The cluster's own context is taken to be lost. Nothing waits for it, not even an operation that is running. */
  readonly presumesLoss?: true;
  /** Reads the cluster, and makes no changes. Throws a refusal that gives the numbers and the next step. */
  plan(cluster: ClusterRecord, request: Request, options: PlanOptions): Promise<Plan<Request>>;
  /** Runs in the transaction that stores the operation, and is rolled back in a dry run. */
  begin?(manager: EntityManager, cluster: ClusterRecord, request: Request): Promise<void>;
  run(ctx: StepContext<Request>): Promise<StepResult>;
  /** The message of an operation that has completed. The default is its last step's message. */
  summarize?(steps: StoredStep[]): string;
  /** Undoes what a failed or cancelled operation has left half done. */
  undo?(ctx: StepContext<Request>): Promise<StepResult>;
  /** Whether the operation has gone so far that it can only be finished. */
  isIrreversible?(cluster: ClusterRecord, operation: OperationRecord): Promise<boolean>;
}
