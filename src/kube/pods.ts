import type { Pod } from './objects.js';

export function isPodRunning({ status }: Pod): boolean {
  return status?.phase === 'Running' && (status.containerStatuses ?? []).some(({ state }) => state?.running);
}

export function isPodReady({ status }: Pod): boolean {
  return (status?.conditions ?? []).some((condition) => condition.type === 'Ready' && condition.status === 'True');
}

/** By the kubelet's own word. The Ready condition would not do: it also falls when a healthy node is merely cut off. */
export function isPodDown(pod: Pod): boolean {
  return !isPodRunning(pod) || (pod.status?.containerStatuses ?? []).every(({ ready }) => !ready);
}

/** What Kubernetes says is holding a pod up, in a few words. */
export function describePodState(pod: Pod): string {
  if (pod.metadata.deletionTimestamp) return 'terminating';
  const unscheduled = pod.status?.conditions?.find(({ type, status }) => type === 'PodScheduled' && status === 'False');
  if (unscheduled) return `not scheduled (${unscheduled.message ?? unscheduled.reason})`;
  const stopped = pod.status?.containerStatuses?.find(({ state }) => !state?.running);
  if (!stopped) return (pod.status?.phase ?? 'pending').toLowerCase();
  const { waiting, terminated } = stopped.state ?? {};
  const reason = waiting?.reason ?? terminated?.reason ?? 'not started';
  // These two alternate, and the cause is the same.
  if (/^(ErrImagePull|ImagePullBackOff)$/.test(reason)) return `unable to pull the image ${stopped.image}`;
  const exit = terminated ?? stopped.lastState?.terminated;
  return exit ? `restarting after exit code ${exit.exitCode}` : `waiting (${reason})`;
}

/** The names by which Kubernetes knows a pod, any of which its certificate may carry. */
export function namesOfPod({ metadata, spec, status }: Pod): string[] {
  const addresses = (status?.podIPs ?? []).flatMap(({ ip }) => ip ?? []);
  if (!spec?.hostname || !spec.subdomain) return addresses;
  const service = `${spec.hostname}.${spec.subdomain}.${metadata.namespace}.svc`;
  return [service, `${service}.cluster.local`, ...addresses];
}
