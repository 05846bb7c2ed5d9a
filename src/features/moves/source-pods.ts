import type { V1Container, V1Probe } from '@kubernetes/client-node';
import type { Pod } from '../../clients/kube/objects.js';

/** etcdctl's health check, and the script by which Bitnami's image runs it, count an alarm as a fault. */
const HEALTH_COMMAND = /endpoint\s+health|healthcheck\.sh|\/health(?![a-z]|\S*exclude=NOSPACE)/;

function failsUnderAlarm({ httpGet, exec }: V1Probe): boolean {
  const url = httpGet?.path && URL.parse(httpGet.path, 'http://etcd');
  if (url) return url.pathname === '/health' && !url.searchParams.getAll('exclude').includes('NOSPACE');
  return HEALTH_COMMAND.test(exec?.command?.join(' ') ?? '');
}

/** The first pod that the kubelet would restart if its member had the alarm NOSPACE for this long. */
export function podRestartedByAlarm(pods: Pod[], alarmMs: number): { pod: string; afterSeconds: number } | undefined {
  for (const { metadata, spec } of pods) {
    for (const probe of spec?.containers.flatMap(({ livenessProbe }) => livenessProbe ?? []) ?? []) {
      const afterSeconds = ((probe.failureThreshold ?? 3) - 1) * (probe.periodSeconds ?? 10);
      if (failsUnderAlarm(probe) && afterSeconds * 1000 <= alarmMs) return { pod: metadata.name, afterSeconds };
    }
  }
  return undefined;
}

/** The environment variables of the first pod's containers. Only those with a plain value have a `value`. */
export function environmentIn(pods: Pod[]): { name: string; value?: string }[] {
  const containers = pods.slice(0, 1).flatMap(({ spec }): V1Container[] => spec?.containers ?? []);
  return containers.flatMap(({ env = [] }) => env.map(({ name, value }) => ({ name, value })));
}
