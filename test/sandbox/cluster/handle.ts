import { existsSync } from 'node:fs';
import { debianEnvironment } from '../programs/debian.js';
import { run } from '../run.js';
import { IN_NODE } from './layout.js';

export interface KubeNode {
  name: string;
  /** Where the host, and the pods of the sandbox's other clusters, reach the node's NodePorts. */
  nodeAddress: string;
  /** The node's work folder, with the daemons' logs in `logs`. */
  folder: string;
  /** A process in the node's namespaces. */
  nodePid: number;
}

/** A cluster, and the node of its control plane. The handle is plain JSON, so that any process can use it. */
export interface KubeCluster extends KubeNode {
  kubeconfigPath: string;
  /** Path of the program. */
  kubectl: string;
  serviceRange: string;
  /** Where pods reach the host. */
  hostAddress: string;
}

/** Resolves with kubectl's stdout, rejects with its stderr. */
export function kubectl(cluster: KubeCluster, args: string[], { input }: { input?: string } = {}): Promise<string> {
  const own = [`--kubeconfig=${cluster.kubeconfigPath}`, `--cache-dir=${cluster.folder}/kubectl-cache`];
  // A proxy from the environment could not reach the node.
  return run(cluster.kubectl, [...own, ...args], { input, env: { NO_PROXY: '*' } });
}

export async function runInNode({ name, folder, nodePid }: KubeNode, command: string[]): Promise<string> {
  // The pid of a stopped node may belong to another process by now.
  if (!existsSync(folder)) throw new Error(`The node ${name} has stopped.`);
  const namespaces = ['--mount', '--net', `--pid=/proc/${nodePid}/ns/pid_for_children`];
  return run('nsenter', [`--target=${nodePid}`, ...namespaces, ...command]);
}

/** Runs one of the unpacked network tools, such as `ip`. */
export function runNetworkTool(node: KubeNode, command: string[]): Promise<string> {
  const variables = Object.entries(debianEnvironment(IN_NODE.debian)).map((variable) => variable.join('='));
  return runInNode(node, ['env', ...variables, ...command]);
}
