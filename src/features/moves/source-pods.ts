import type { V1Container, V1Probe } from '@kubernetes/client-node';
import type { Pod } from '../../clients/kube/objects.js';
import type { FieldProblem } from '../../lib/errors.js';
import { durationMs } from '../../lib/time.js';
import type { MoveRequest } from './target-spec.js';

/** etcdctl's health check, and the script by which Bitnami's image runs it, count an alarm as a fault. */
const HEALTH_COMMAND = /endpoint\s+health|healthcheck\.sh|\/health(?![a-z]|\S*exclude=NOSPACE)/;

/** Before version 11, Bitnami's chart gives each pod such a hook. */
const LEAVING_COMMAND = /etcd\/prestop\.sh|member\s+remove/;

/** The time to lift the alarm in, once the limit is reached. */
const UNDO_SECONDS = 20;

function failsUnderAlarm({ httpGet, exec }: V1Probe): boolean {
  const url = httpGet?.path && URL.parse(httpGet.path, 'http://etcd');
  if (url) return url.pathname === '/health' && !url.searchParams.getAll('exclude').includes('NOSPACE');
  return HEALTH_COMMAND.test(exec?.command?.join(' ') ?? '');
}

/** The pod whose probe of this kind would give up first, if its member had the alarm NOSPACE. */
function firstToFail(
  pods: Pod[],
  kind: 'livenessProbe' | 'readinessProbe',
): { pod: string; afterSeconds: number } | undefined {
  const failing = pods.flatMap(({ metadata, spec }) =>
    (spec?.containers ?? [])
      .flatMap((container) => container[kind] ?? [])
      .filter(failsUnderAlarm)
      .map(({ failureThreshold = 3, periodSeconds = 10 }) => ({
        pod: metadata.name,
        afterSeconds: (failureThreshold - 1) * periodSeconds,
      })),
  );
  return failing.sort((a, b) => a.afterSeconds - b.afterSeconds)[0];
}

function leavesWhenStopped({ spec }: Pod): boolean {
  const commands = (spec?.containers ?? []).flatMap(({ lifecycle }) => lifecycle?.preStop?.exec?.command ?? []);
  return LEAVING_COMMAND.test(commands.join(' '));
}

/** The usual limit, or a shorter one that ends before a liveness probe would restart the source. */
export function defaultWriteStopLimit(pods: Pod[], { allowRestarts }: MoveRequest): string {
  const seconds = (firstToFail(pods, 'livenessProbe')?.afterSeconds ?? Infinity) - UNDO_SECONDS;
  const mayRestart = allowRestarts && !pods.some(leavesWhenStopped);
  return mayRestart || seconds < 60 || seconds >= 900 ? '15m' : `${seconds}s`;
}

export function checkProbes(pods: Pod[], { writeStopLimit = '', allowRestarts }: MoveRequest): FieldProblem[] {
  const [found, leaves] = [firstToFail(pods, 'livenessProbe'), pods.some(leavesWhenStopped)];
  if (!found || found.afterSeconds * 1000 > durationMs(writeStopLimit) || (allowRestarts && !leaves)) return [];
  const cause = `The liveness probe of pod ${found.pod} fails while writes are stopped, and would restart it after ${found.afterSeconds} s`;
  const remedy = 'Have the probe ask /livez or /health?exclude=NOSPACE';
  return leaves
    ? [
        {
          path: 'writeStopLimit',
          message: `${cause}. Its preStop hook would then remove the member. ${remedy}, or give a shorter limit.`,
        },
      ]
    : [{ path: 'allowRestarts', message: `${cause}. ${remedy}, or set allowRestarts.` }];
}

export function warnOfPods(pods: Pod[], keepsReads = false): string[] {
  const unready = keepsReads ? undefined : firstToFail(pods, 'readinessProbe');
  return [
    pods.length === 0 &&
      'The hub cannot see how the source is run. A liveness probe that asks /health without ?exclude=NOSPACE would restart it meanwhile.',
    unready !== undefined &&
      `Reads go on, but the source's readiness probes fail meanwhile: after ${unready.afterSeconds} s its Service takes no new connection.`,
    pods.some(leavesWhenStopped) &&
      'Each old member removes itself from the source when its pod stops. Restart none during the move. Once they have stopped, the way back is the backup.',
  ].filter((warning) => warning !== false);
}

/** The environment variables of the first pod's containers. Only those with a plain value have a `value`. */
export function environmentIn(pods: Pod[]): { name: string; value?: string }[] {
  const containers = pods.slice(0, 1).flatMap(({ spec }): V1Container[] => spec?.containers ?? []);
  return containers.flatMap(({ env = [] }) => env.map(({ name, value }) => ({ name, value })));
}
