import type { IncomingMessage } from 'node:http';
import { createServer, type Server } from 'node:https';
import { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import type { ClientTls } from '../../../sandbox/local/tls.js';

export interface ApiTerms {
  tls: ClientTls;
  seats: number;
  isHanging: (context: string) => boolean;
  onTunnel: (seat: number, stream: Duplex) => void;
}

function podOf(cluster: string, seat: number): object {
  return {
    metadata: { name: `${cluster}-${seat}`, namespace: 'default', uid: `${cluster}-${seat}` },
    spec: { nodeName: `node-${seat}` },
    status: { phase: 'Running', containerStatuses: [{ ready: true, state: { running: {} } }] },
  };
}

function parse({ url }: IncomingMessage): { context: string; path: string; query: URLSearchParams } {
  const { pathname, searchParams: query } = new URL(url!, 'https://stand-in.test');
  const [, context = '', path = ''] = /^\/([^/]+)(.*)$/.exec(pathname) ?? [];
  return { context, path, query };
}

function replyTo({ context, path, query }: ReturnType<typeof parse>, seats: number): object {
  if (path === '/version') return { gitVersion: 'stand-in' };
  if (path === '/apis') return { groups: [] };
  if (!path.endsWith('/pods')) return { metadata: { uid: `${context}${path}` } };
  const cluster = query.get('labelSelector')!.replace('cluster=', '');
  const items = Array.from({ length: seats }, (_, seat) => podOf(cluster, seat));
  return { metadata: { resourceVersion: '1' }, items };
}

/** Each message starts with its channel, and each channel opens with the port's number. */
function tunnelOver(webSocket: WebSocket, isHanging: () => boolean): Duplex {
  const stream = new Duplex({
    read: () => undefined,
    write: (chunk: Buffer, _encoding, done) => webSocket.send(Buffer.concat([Buffer.of(0), chunk]), done),
    destroy: (_error, done) => {
      webSocket.terminate();
      done(null);
    },
  });
  for (const channel of [0, 1]) webSocket.send(Buffer.of(channel, 0, 0));
  webSocket.on('message', (message: Buffer) => isHanging() || stream.push(message.subarray(1)));
  webSocket.on('close', () => stream.destroy()).on('error', () => stream.destroy());
  return stream;
}

/** A stand-in for the API servers of many contexts, each under its name as a path. It lists pods and forwards to them. */
export function createApiServer({ tls: { cert, key }, seats, isHanging, onTunnel }: ApiTerms): Server {
  const tunnels = new WebSocketServer({ noServer: true, clientTracking: false });
  // An idle connection is kept for as long as kube-apiserver keeps one.
  const server = createServer({ cert, key, keepAliveTimeout: 90_000 }, (request, response) => {
    const asked = parse(request);
    if (!isHanging(asked.context)) response.end(JSON.stringify(replyTo(asked, seats)));
  });
  return server.on('upgrade', (request, socket, head) => {
    const { context, path } = parse(request);
    socket.on('error', () => undefined).on('end', () => socket.destroy());
    if (isHanging(context)) return void socket.resume();
    const seat = Number(/(\d+)\/portforward$/.exec(path)![1]);
    tunnels.handleUpgrade(request, socket, head, (webSocket) =>
      onTunnel(
        seat,
        tunnelOver(webSocket, () => isHanging(context)),
      ),
    );
  });
}
