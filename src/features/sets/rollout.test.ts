import { expect, it } from 'vitest';
import { nextInRollout, rolloutStatusesOf, type RolloutTarget } from './rollout.js';

const NOW = 1_000_000;
const DEADLINE_MS = 1000;

/** A word for each trait. By default a cluster is Ready, on the old template, in a context that answers. */
function target(traits: string, index: number): RolloutTarget {
  const is = (trait: string) => traits.split(' ').includes(trait);
  const onTrial = is('changed') || is('late') || is('broken');
  const cluster = {
    current: is('current') || is('changed') || is('late'),
    ready: !is('down') && !is('broken'),
    message: '',
    blocked: is('blocked'),
    paused: is('paused'),
    deleting: false,
    deferred: is('deferred') ? 'spec.args' : undefined,
    changedAt: onTrial ? NOW - (is('late') ? 2 * DEADLINE_MS : 0) : undefined,
    failed: is('failed'),
  };
  return {
    context: String(index),
    canary: is('canary'),
    reach: is('dead') ? 'dead' : is('doubtful') ? 'doubtful' : 'reachable',
    refusal: is('refused') ? 'no' : undefined,
    cluster,
  };
}

function next(maxConcurrent: number, ...fleet: string[]): number[] {
  const rules = { maxConcurrent, deadlineMs: DEADLINE_MS };
  return nextInRollout(rolloutStatusesOf(fleet.map(target), rules, NOW), rules).map(({ context }) => Number(context));
}

it.each([
  ['takes maxConcurrent at a time', 2, ['', '', ''], [0, 1]],
  ['counts those that are still changing', 2, ['changed down', '', ''], [1]],
  ['goes on once they are Ready', 1, ['changed', '', ''], [1]],
  ['takes canaries first, and no others beside them', 3, ['', 'canary', ''], [1]],
  ['waits for every canary', 3, ['', 'canary changed', 'canary changed down'], []],
  ['waits for a canary whose members have not got the change', 3, ['canary changed deferred', ''], []],
  ['is not held by what an earlier rollout left deferred', 3, ['canary current deferred', ''], [1]],
  ['frees the turn of any other cluster whose change is deferred', 1, ['changed deferred', ''], [1]],
  ['halts when a change is blocked', 3, ['changed down blocked', ''], []],
  ['halts at the deadline', 3, ['late down', ''], []],
  ['stays halted when the failed context dies', 3, ['changed down failed dead', ''], []],
  ['stays halted when the failed cluster is paused', 3, ['changed failed paused', ''], []],
  ['stays halted when the failed cluster cannot take a newer template', 3, ['broken failed paused', ''], []],
  ['lets nothing past a canary whose context has only just gone silent', 3, ['canary late down doubtful', ''], []],
  ['nor past one that has yet to have its turn', 3, ['canary doubtful', ''], []],
  ['gives no turn to such a context', 1, ['doubtful', ''], [1]],
  ['goes on when the failed cluster recovers', 1, ['changed failed', ''], [1]],
  ['mends a broken cluster first and alone', 3, ['canary', '', 'broken failed'], [2]],
  ['is not held by trouble that it did not cause', 1, ['current down blocked', ''], [1]],
  ['changes a cluster that was down before', 1, ['down', ''], [0]],
  ['passes over dead, paused and refused ones', 1, ['canary dead', 'paused', 'refused', ''], [3]],
  ['frees the turn of a context that died during it', 1, ['late down dead', ''], [1]],
])('%s', (_name, maxConcurrent, fleet, expected) => {
  expect(next(maxConcurrent, ...fleet)).toEqual(expected);
});
