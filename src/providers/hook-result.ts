/** A hook is not done yet. `reason` is one CamelCase word, and `message` gives the numbers and the next step. */
export interface Holdup {
  /** `wait` should pass by itself. `blocked` needs a person, and is recorded as a warning. */
  outcome: 'wait' | 'blocked';
  reason: string;
  message: string;
  /** When to look again if nothing wakes the cluster sooner. */
  retryInMs: number;
}

export type HookResult = { outcome: 'done' } | Holdup;

export const done: HookResult = { outcome: 'done' };

export function wait(reason: string, message: string, retryInMs = 2000): Holdup {
  return { outcome: 'wait', reason, message, retryInMs };
}

export function blocked(reason: string, message: string): Holdup {
  return { outcome: 'blocked', reason, message, retryInMs: 10_000 };
}

export function firstHoldup(...results: (HookResult | undefined)[]): Holdup | undefined {
  return results.find((result) => result !== undefined && result.outcome !== 'done');
}

/** Ends a hook with a requeue, from a place that cannot return one. */
export class HeldUp extends Error {
  constructor(readonly holdup: Holdup) {
    super(holdup.message);
  }
}
