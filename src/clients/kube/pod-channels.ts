import WebSocket from 'ws';
import { checkFence } from '../../lib/fence.js';
import { readJsonBody, type KubeClient } from './client.js';
import { errorFromReply } from './errors.js';
import { pathOf, POD, type ObjectReference } from './objects.js';

/** A load balancer cuts a connection that is idle for a minute, as one is during a long compaction. */
const PING_MS = 25_000;

/**
 * Starts a WebSocket to a pod's `exec` or `portforward`, which `resource` names with its query.
 * Each message on it starts with the number of its channel. `onRefused` is given the API server's reason.
 */
export async function dialPod(
  client: KubeClient,
  pod: ObjectReference,
  resource: string,
  onRefused: (error: Error) => void,
  signal: AbortSignal,
): Promise<WebSocket> {
  const credentials = await client.transport.credentials();
  signal.throwIfAborted();
  client.closed.throwIfAborted();
  const action = resource.startsWith('exec') ? 'exec' : 'port-forward';
  if (action === 'exec') checkFence();
  const url = client.transport.urlOf(`${pathOf(POD, pod)}/${resource}`);
  const webSocket = new WebSocket(url, 'v4.channel.k8s.io', { ...credentials, perMessageDeflate: false });
  webSocket.once('open', () => {
    const pinging = setInterval(() => webSocket.ping(), PING_MS).unref();
    webSocket.once('close', () => clearInterval(pinging));
  });
  webSocket.once('unexpected-response', (_request, response) => {
    void readJsonBody(response)
      .catch(() => undefined)
      .then((reply) => onRefused(errorFromReply(action, response.statusCode ?? 0, reply)));
  });
  return webSocket;
}
