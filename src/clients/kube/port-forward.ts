import { Duplex } from 'node:stream';
import type WebSocket from 'ws';
import type { KubeClient } from './client.js';
import type { ObjectReference } from './objects.js';
import { dialPod } from './pod-channels.js';

const DATA_CHANNEL = 0;
const PORT_PREFIX_BYTES = 2;

/** Each message starts with its channel: 0 for data, 1 for errors. Each channel opens with the port number. */
class PodSocket extends Duplex {
  private readonly openedChannels = new Set<number | undefined>();

  constructor(private readonly webSocket: WebSocket) {
    super({ allowHalfOpen: false });
    webSocket.on('message', (message: Buffer) => this.receive(message));
    webSocket.on('close', () => this.push(null));
    webSocket.on('error', (error) => this.destroy(error));
  }

  override _read(): void {
    this.webSocket.resume();
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, done: (error?: Error | null) => void): void {
    this.webSocket.send(Buffer.concat([Buffer.of(DATA_CHANNEL), chunk]), done);
  }

  override _final(done: () => void): void {
    this.webSocket.terminate();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.webSocket.terminate();
    done(error);
  }

  private receive(message: Buffer): void {
    const channel = message[0];
    const payload = message.subarray(this.openedChannels.has(channel) ? 1 : 1 + PORT_PREFIX_BYTES);
    this.openedChannels.add(channel);
    if (payload.length === 0) return;
    if (channel !== DATA_CHANNEL) this.destroy(tunnelError(payload.toString()));
    else if (!this.push(payload)) this.webSocket.pause();
  }
}

function tunnelError(report: string): Error {
  // The runtime's report runs to several lines of sandbox IDs and paths.
  const refused = report.includes('connection refused');
  const message = refused
    ? 'nothing listens on that port in the pod, on its loopback address'
    : `port-forward: ${report.slice(0, 300)}`;
  return Object.assign(new Error(message), { code: refused ? 'ECONNREFUSED' : 'ECONNABORTED' });
}

/**
 * A stream to a pod's port, through the API server. It opens no local port that another process could use,
 * and unlike the library's PortForward it has a deadline and backpressure.
 */
export async function openTunnel(
  client: KubeClient,
  pod: ObjectReference,
  port: number,
  signal: AbortSignal,
): Promise<Duplex> {
  const webSocket = await dialPod(client, pod, `portforward?ports=${port}`, (error) => socket.destroy(error), signal);
  const socket: Duplex = new PodSocket(webSocket);
  const end = (): void => void socket.destroy(new Error('the tunnel was closed'));
  signal.addEventListener('abort', end);
  client.closed.addEventListener('abort', end);
  socket.once('close', () => client.closed.removeEventListener('abort', end));
  try {
    await new Promise((resolve, reject) => {
      webSocket.once('open', resolve);
      socket.on('error', reject);
    });
    return socket;
  } finally {
    signal.removeEventListener('abort', end);
  }
}
