import { existsSync } from 'node:fs';
import { run } from '../run.js';

/** The handle is plain JSON, so that any process can use it. */
export interface KubeCluster {
  name: string;
  kubeconfigPath: string;
  /** Path of the program. */
  kubectl: string;
  /** Where the host, and the pods of the sandbox's other clusters, reach this cluster's NodePorts. */
  nodeAddress: string;
  serviceRange: string;
  /** Where pods reach the host. */
  hostAddress: string;
  /** The cluster's work folder, with the daemons' logs in `logs`. */
  folder: string;
  /** A process in the node's namespaces. */
  nodePid: number;
}

/** Resolves with kubectl's stdout, rejects with its stderr. */
export function kubectl(cluster: KubeCluster, args: string[], { input }: { input?: string } = {}): Promise<string> {
  const own = [`--kubeconfig=${cluster.kubeconfigPath}`, `--cache-dir=${cluster.folder}/kubectl-cache`];
  // A proxy from the environment could not reach the node.
  return run(cluster.kubectl, [...own, ...args], { input, env: { NO_PROXY: '*' } });
}

export async function runInNode(cluster: KubeCluster, command: string[]): Promise<string> {
  // The pid of a stopped cluster may belong to another process by now.
  if (!existsSync(cluster.kubeconfigPath)) throw new Error(`The cluster ${cluster.name} has stopped.`);
  const namespaces = ['--mount', '--net', `--pid=/proc/${cluster.nodePid}/ns/pid_for_children`];
  return run('nsenter', [`--target=${cluster.nodePid}`, ...namespaces, ...command]);
}
