import { Reason } from '../../api/reason.js';

/** A hook is not done yet. `reason` is one CamelCase word, and `message` gives the numbers and the next step. */
export interface Requeue {
  /** `wait` should pass by itself. `blocked` needs a person, and is recorded as a warning. */
  outcome: 'wait' | 'blocked';
  reason: string;
  message: string;
  /** When to look again if nothing wakes the cluster sooner. */
  retryInMs: number;
  /** For how long an operation may be blocked by this, if for longer than usual. */
  patienceMs?: number;
}

export type HookResult = { outcome: 'done' } | Requeue;

export const done: HookResult = { outcome: 'done' };

export function wait(reason: string, message: string, retryInMs = 2000): Requeue {
  return { outcome: 'wait', reason, message, retryInMs };
}

export function blocked(reason: string, message: string): Requeue {
  return { outcome: 'blocked', reason, message, retryInMs: 10_000 };
}

export function firstRequeue(...results: (HookResult | undefined)[]): Requeue | undefined {
  return results.find((result) => result !== undefined && result.outcome !== 'done');
}

/** Ends a hook with a requeue, from a place that cannot return one. */
export class RequeueError extends Error {
  constructor(readonly requeue: Requeue) {
    super(requeue.message);
  }
}

/** The cluster's context cannot be used now. The context wakes its clusters when that changes. */
export class ContextUnreachable extends RequeueError {
  constructor(message: string) {
    super(blocked(Reason.ContextUnreachable, message));
  }
}

/** For `catch`: resolves to `undefined` if the context cannot be used. */
export function unlessUnreachable(error: unknown): undefined {
  if (!(error instanceof ContextUnreachable)) throw error;
}
