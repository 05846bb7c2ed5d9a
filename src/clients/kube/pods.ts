import type { V1PodCondition } from '@kubernetes/client-node';
import type { Pod } from './objects.js';

export function isPodRunning({ status }: Pod): boolean {
  return status?.phase === 'Running' && (status.containerStatuses ?? []).some(({ state }) => state?.running);
}

/** Goes by the containers' states. The Ready condition would not do: it also falls when a healthy node is cut off. */
export function isPodDown(pod: Pod): boolean {
  return !isPodRunning(pod) || (pod.status?.containerStatuses ?? []).every(({ ready }) => !ready);
}

const CANNOT_PULL = /^(ErrImagePull|ImagePullBackOff|InvalidImageName)$/;
/** Binding a new claim, or adding a node, may take this long. */
const SCHEDULING_GRACE_MS = 60_000;
/** The kubelet waits at most five minutes between restarts. */
const CRASH_LOOP_WINDOW_MS = 360_000;

function msSince(time: Date | string | undefined): number {
  return Date.now() - new Date(time ?? 0).getTime();
}

function schedulingFailure({ status }: Pod): V1PodCondition | undefined {
  return status?.conditions?.find((condition) => condition.type === 'PodScheduled' && condition.status === 'False');
}

/** Why a pod is unlikely to start without help, or `undefined`. The text stays the same while the cause does. */
export function describePodFailure(pod: Pod): string | undefined {
  if (pod.metadata.deletionTimestamp) return undefined;
  const unscheduled = schedulingFailure(pod);
  if (unscheduled && msSince(unscheduled.lastTransitionTime) > SCHEDULING_GRACE_MS) return describePodState(pod);
  for (const { ready, state, lastState, restartCount, image } of pod.status?.containerStatuses ?? []) {
    if (CANNOT_PULL.test(state?.waiting?.reason ?? '')) return `unable to pull the image ${image}`;
    const exit = state?.terminated ?? lastState?.terminated;
    if (ready || !exit || restartCount < 3 || msSince(exit.finishedAt) > CRASH_LOOP_WINDOW_MS) continue;
    return `crashing with exit code ${exit.exitCode} (see: kubectl logs -n ${pod.metadata.namespace} ${pod.metadata.name})`;
  }
  return undefined;
}

/** What Kubernetes says is holding a pod up, in a few words. */
export function describePodState(pod: Pod): string {
  if (pod.metadata.deletionTimestamp) return 'terminating';
  const unscheduled = schedulingFailure(pod);
  if (unscheduled) return `not scheduled (${unscheduled.message ?? unscheduled.reason})`;
  const preparing = pod.status?.initContainerStatuses?.find(
    ({ ready, started }) => !ready && !(started && isPodRunning(pod)),
  );
  if (preparing?.state?.running) return `waiting for its init container ${preparing.name}`;
  const stopped = preparing ?? pod.status?.containerStatuses?.find(({ state }) => !state?.running);
  if (!stopped) return (pod.status?.phase ?? 'pending').toLowerCase();
  const { waiting, terminated } = stopped.state ?? {};
  if (CANNOT_PULL.test(waiting?.reason ?? '')) return `unable to pull the image ${stopped.image}`;
  const exit = terminated ?? stopped.lastState?.terminated;
  return exit ? `restarting after exit code ${exit.exitCode}` : `waiting (${waiting?.reason ?? 'not started'})`;
}

/** The names by which Kubernetes knows a pod, any of which its certificate may carry. */
export function namesOfPod({ metadata, spec, status }: Pod): string[] {
  const addresses = (status?.podIPs ?? []).flatMap(({ ip }) => ip ?? []);
  if (!spec?.hostname || !spec.subdomain) return addresses;
  const service = `${spec.hostname}.${spec.subdomain}.${metadata.namespace}.svc`;
  return [service, `${service}.cluster.local`, ...addresses];
}
