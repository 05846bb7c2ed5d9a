import type { V1Pod } from '@kubernetes/client-node';
import { waitFor } from '../wait.js';
import { connectApi } from './api.js';
import { kubectl, runInNode, type KubeCluster } from './handle.js';
import { CTR, IN_NODE } from './layout.js';

export type PodSignal = 'SIGSTOP' | 'SIGCONT' | 'SIGKILL';

/** The API server keeps its connections and accepts new ones, but answers nothing. Pods keep running. */
export async function freezeApiServer(cluster: KubeCluster): Promise<void> {
  await signalApiServer(cluster, 'STOP');
}

export async function thawApiServer(cluster: KubeCluster): Promise<void> {
  await signalApiServer(cluster, 'CONT');
}

/** Kills the API server, which breaks every watch, and resolves when its successor is ready. */
export async function restartApiServer(cluster: KubeCluster): Promise<void> {
  const killed = await signalApiServer(cluster, 'KILL');
  const api = connectApi(cluster);
  try {
    await waitFor(
      `the API server of ${cluster.name} to come back`,
      async () => (await apiServerPid(cluster)) !== killed && (await api.send('GET', '/readyz')),
    );
  } finally {
    await api.close();
  }
}

/** Signals the main process of the pod's first container. */
export async function signalPod(
  cluster: KubeCluster,
  namespace: string,
  pod: string,
  signal: PodSignal,
): Promise<void> {
  const { spec, status } = JSON.parse(await kubectl(cluster, ['get', 'pod', pod, '-n', namespace, '-ojson'])) as V1Pod;
  const container = status?.containerStatuses?.find(({ name }) => name === spec?.containers[0]?.name);
  const id = container?.state?.running && container.containerID?.replace('containerd://', '');
  if (!id) throw new Error(`The pod ${namespace}/${pod} in ${cluster.name} has no running container.`);
  await runInNode(cluster, [...CTR, 'tasks', 'kill', `--signal=${signal}`, id]);
}

async function signalApiServer(cluster: KubeCluster, signal: string): Promise<string> {
  const pid = await apiServerPid(cluster);
  await runInNode(cluster, ['/bin/sh', '-c', `kill -${signal} ${pid}`]);
  return pid;
}

async function apiServerPid(cluster: KubeCluster): Promise<string> {
  return (await runInNode(cluster, ['cat', `${IN_NODE.pids}/kube-apiserver`])).trim();
}
