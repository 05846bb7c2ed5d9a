import type { Duplex } from 'node:stream';
import { getOver } from './metrics.js';

/** Asks a member's peer port for the cluster ID, as a joining member does first. */
export async function clusterIdAtPeerPort(socket: Duplex, signal: AbortSignal): Promise<string | undefined> {
  const response = await getOver(socket, { path: '/members', signal });
  response.on('error', () => undefined).resume();
  return response.headers['x-etcd-cluster-id']?.toString();
}
