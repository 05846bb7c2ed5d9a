import type { V1ContainerStatus, V1PodCondition } from '@kubernetes/client-node';
import type { Pod } from './objects.js';

/** Cluster autoscalers give a node 15 minutes to register. */
export const NEW_NODE_WAIT_MS = 900_000;

function containerStatusesOf({ status }: Pod): V1ContainerStatus[] {
  return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
}

export function containerStatusOf(pod: Pod, name: string): V1ContainerStatus | undefined {
  return containerStatusesOf(pod).find((one) => one.name === name);
}

/** Leaves out the sidecars, if there is a container named etcd. */
export function withoutSidecars<Named extends { name: string }>(containers: Named[] = []): Named[] {
  const named = containers.filter(({ name }) => name === 'etcd');
  return named.length > 0 ? named : containers;
}

export function etcdStatusesOf({ status }: Pod): V1ContainerStatus[] {
  return withoutSidecars(status?.containerStatuses);
}

export function isPodRunning(pod: Pod): boolean {
  // A sidecar that has yet to start keeps the phase at Pending.
  const isLive = pod.status?.phase === 'Running' || pod.status?.phase === 'Pending';
  return isLive && etcdStatusesOf(pod).some(({ state }) => state?.running);
}

/** Goes by the containers' states. The Ready condition would not do: it also falls when a healthy node is cut off. */
export function isPodDown(pod: Pod): boolean {
  return !isPodRunning(pod) || etcdStatusesOf(pod).every(({ ready }) => !ready);
}

const CANNOT_PULL = /^(ErrImagePull|ImagePullBackOff|ErrImageNeverPull|InvalidImageName)$/;
const CANNOT_CREATE = 'CreateContainerConfigError';
/** After this long, an unscheduled pod is worth a warning. */
const SCHEDULING_GRACE_MS = 60_000;
/** The kubelet waits at most five minutes between restarts. */
const CRASH_LOOP_WINDOW_MS = 360_000;

function msSince(time: Date | string | undefined): number {
  return Date.now() - new Date(time ?? 0).getTime();
}

function schedulingFailure({ status }: Pod): V1PodCondition | undefined {
  return status?.conditions?.find((condition) => condition.type === 'PodScheduled' && condition.status === 'False');
}

export function isUnscheduled(pod: Pod): boolean {
  return schedulingFailure(pod) !== undefined;
}

/** The kubelet alternates between an error and its back-off, which repeats the error. */
export function describeContainerRefusal({ state, image }: V1ContainerStatus): string | undefined {
  const { reason = '', message = '' } = state?.waiting ?? {};
  if (reason === CANNOT_CREATE) return `unable to start (${message})`;
  const cause = message.replace(/^Back-off pulling image \S+( ErrImagePull: )?/, '');
  return CANNOT_PULL.test(reason) ? `unable to pull the image ${image}${cause && ` (${cause})`}` : undefined;
}

/** Why a pod is unlikely to start without help, or `undefined`. The text stays the same while the cause does. */
export function describePodFailure(pod: Pod): string | undefined {
  if (pod.metadata.deletionTimestamp) return undefined;
  const unscheduled = schedulingFailure(pod);
  if (unscheduled && msSince(unscheduled.lastTransitionTime) > SCHEDULING_GRACE_MS) return describePodState(pod);
  for (const container of containerStatusesOf(pod)) {
    const { name, ready, state, lastState, restartCount } = container;
    const refusal = describeContainerRefusal(container);
    if (refusal) return refusal;
    const exit = state?.terminated ?? lastState?.terminated;
    if (ready || !exit || restartCount < 3 || msSince(exit.finishedAt) > CRASH_LOOP_WINDOW_MS) continue;
    return `crashing with exit code ${exit.exitCode} (see: kubectl logs -n ${pod.metadata.namespace} ${pod.metadata.name} -c ${name})`;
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
  const refusal = describeContainerRefusal(stopped);
  if (refusal) return refusal;
  const exit = terminated ?? stopped.lastState?.terminated;
  return exit ? `restarting after exit code ${exit.exitCode}` : `waiting (${waiting?.reason ?? 'not started'})`;
}

/** Whether the scheduler keeps memory and CPU for etcd's container. */
export function hasRequests({ spec }: Pod): boolean {
  return [spec, ...withoutSidecars(spec?.containers)].some((one) =>
    ['cpu', 'memory'].some((name) => Number.parseFloat(one?.resources?.requests?.[name] ?? '0') > 0),
  );
}

/** The names by which Kubernetes knows a pod, any of which its certificate may carry. */
export function namesOfPod({ metadata, spec, status }: Pod): string[] {
  const addresses = (status?.podIPs ?? []).flatMap(({ ip }) => ip ?? []);
  if (!spec?.hostname || !spec.subdomain) return addresses;
  const service = `${spec.hostname}.${spec.subdomain}.${metadata.namespace}.svc`;
  return [service, `${service}.cluster.local`, ...addresses];
}
