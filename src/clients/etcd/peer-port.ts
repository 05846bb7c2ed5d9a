import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';

/** Asks a member's peer port for the cluster ID, as a joining member does first. */
export async function clusterIdAtPeerPort(socket: Duplex, signal: AbortSignal): Promise<string | undefined> {
  const request = get({ path: '/members', createConnection: () => socket, signal }).on('error', () => undefined);
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  response.on('error', () => undefined).resume();
  return response.headers['x-etcd-cluster-id']?.toString();
}
