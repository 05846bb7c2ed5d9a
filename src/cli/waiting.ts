import type { EtcdCluster } from '../resources/cluster.js';
import { findCondition } from '../resources/conditions.js';
import { parseDurationMs, pause } from '../support/time.js';
import { HubUnreachable, isNotFound, type Api } from './api.js';
import { CommandError, EXIT, usageError } from './exit.js';
import { remark } from './output.js';
import { describeTarget, pathOf, type Target } from './targets.js';

/** What is still awaited, in words, or nothing once the goal is met. */
export type Goal = (cluster: EtcdCluster | undefined) => string | undefined;

const POLL_MS = 300;

/** A set has no condition Synced. */
export const DELETED: Goal = (object) =>
  object && (findCondition(object.status.conditions, 'Synced') ?? object.status.conditions[0])?.message;

export function parseGoal(text: string): Goal {
  const [what, name = '', value = 'true'] = (/^ready$/i.test(text) ? 'condition=ready' : text).toLowerCase().split('=');
  if (what === 'deleted' || what === 'delete') return DELETED;
  if (what === 'health' && ['healthy', 'degraded', 'unavailable', 'unknown'].includes(name)) {
    return (cluster) =>
      cluster?.status.health.toLowerCase() === name ? undefined : `Its health is ${cluster?.status.health}`;
  }
  if (what !== 'condition' || !name)
    throw usageError('--for takes ready, deleted, health=Degraded or condition=Synced[=False].');
  return (cluster) => {
    const condition = cluster?.status.conditions.find(({ type }) => type.toLowerCase() === name);
    return condition?.status.toLowerCase() === value
      ? undefined
      : (condition?.message ?? `It has no condition ${name}`);
  };
}

export function deadlineOf(timeout: string): number {
  const ms = parseDurationMs(timeout);
  if (ms === undefined) throw usageError('--timeout takes a duration with its unit, such as 90s or 5m.');
  return Date.now() + ms;
}

/** Reports each change of state on the way, and outlasts a restart of the hub. */
export async function waitFor(api: Api, target: Target, goal: Goal, deadline: number): Promise<void> {
  for (let reported: string | undefined; ; await pause(POLL_MS)) {
    let awaited: string | undefined;
    try {
      awaited = goal(await api.call<EtcdCluster>('GET', pathOf(target)));
    } catch (error) {
      if (error instanceof HubUnreachable) awaited = error.message;
      else if (goal !== DELETED || !isNotFound(error)) throw error;
    }
    if (awaited === undefined) return;
    if (Date.now() >= deadline)
      throw new CommandError(`Timed out on ${describeTarget(target)}: ${awaited}`, EXIT.notReady);
    if (awaited !== reported) remark(`${target.namespace}/${target.name}: ${awaited}`);
    reported = awaited;
  }
}
