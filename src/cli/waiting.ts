import type { WorkProgress } from '../api/backup.js';
import type { Condition } from '../api/conditions.js';
import type { ObjectName } from '../api/metadata.js';
import { parseDurationMs, pause } from '../lib/time.js';
import { HubUnreachable, isNotFound, type Api } from './api.js';
import { conditionOf } from './conditions.js';
import { CommandError, EXIT, usageError } from './exit.js';
import { apiPathOf, describeObjectRef, idOf, type ObjectRef } from './object-ref.js';
import { formatProgress, ProgressLine } from './progress.js';

export interface AwaitedObject {
  metadata: ObjectName;
  status: { conditions: Condition[]; health?: string; phase?: string; progress?: WorkProgress };
}

/** Returns what is still awaited, or `undefined` once the goal is met. Throws if it can no longer be met. */
export type WaitGoal<Seen extends AwaitedObject = AwaitedObject> = (
  object: Seen,
) => string | WorkProgress | undefined | Promise<string | WorkProgress | undefined>;

const POLL_MS = 300;

export const UNTIL_DELETED: WaitGoal = ({ status: { conditions, phase } }) => {
  // Only clusters have Synced. An ended backup or restore still reports its result, unless its deletion is stuck.
  const condition = conditionOf({ conditions }, 'Synced') ?? conditions[0];
  const isStaleMessage = (phase === 'Completed' || phase === 'Failed') && condition?.reason !== 'Deleting';
  return isStaleMessage ? 'Cleaning up' : condition?.message;
};

export function hasCondition(type: string, value = 'true'): WaitGoal {
  return ({ metadata, status }) => {
    const condition = status.conditions.find((one) => one.type.toLowerCase() === type);
    if (condition?.status.toLowerCase() === value) return undefined;
    if (status.phase === 'Failed') throw new CommandError(`${idOf(metadata)} failed. ${status.conditions[0]?.message}`);
    return status.progress ?? condition?.message ?? `It has no condition ${type}`;
  };
}

export function parseGoal(text: string): WaitGoal {
  const [what, name = '', value] = (/^(ready|completed?)$/i.test(text) ? 'condition=ready' : text)
    .toLowerCase()
    .split('=');
  if (what === 'deleted' || what === 'delete') return UNTIL_DELETED;
  if (what === 'health' && ['healthy', 'degraded', 'unavailable', 'unknown'].includes(name))
    return ({ status }) => (status.health?.toLowerCase() === name ? undefined : `Its health is ${status.health}`);
  if (what !== 'condition' || !name)
    throw usageError('--for takes ready, completed, deleted, health=Degraded or condition=Synced[=False].');
  return hasCondition(name, value);
}

export function timeoutMsOf(timeout: string): number {
  const ms = parseDurationMs(timeout);
  if (ms === undefined) throw usageError('--timeout takes a duration with its unit, such as 90s or 5m.');
  return ms;
}

export function deadlineOf(timeout: string): number {
  return Date.now() + timeoutMsOf(timeout);
}

/** Polls until the goal is met, through hub restarts too, and prints progress. Returns `undefined` once deleted. */
export async function waitFor<Seen extends AwaitedObject>(
  api: Api,
  target: ObjectRef,
  goal: WaitGoal<Seen>,
  deadline: number,
): Promise<Seen | undefined> {
  const line = new ProgressLine(idOf(target));
  try {
    for (; ; await pause(POLL_MS)) {
      let object: Seen | undefined;
      let awaited: string | WorkProgress | undefined;
      try {
        object = await api.call<Seen>('GET', apiPathOf(target));
        awaited = await goal(object);
      } catch (error) {
        if (error instanceof HubUnreachable) awaited = error.message;
        else if (goal !== UNTIL_DELETED || !isNotFound(error)) throw error;
      }
      if (awaited === undefined) return object;
      const words = typeof awaited === 'string' ? awaited : formatProgress(awaited);
      if (Date.now() >= deadline)
        throw new CommandError(`Timed out on ${describeObjectRef(target)}: ${words}`, EXIT.notReady);
      if (typeof awaited === 'string') line.say(awaited);
      else line.draw(awaited);
    }
  } finally {
    line.clear();
  }
}
