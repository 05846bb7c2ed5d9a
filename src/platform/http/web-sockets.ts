import type { FastifyInstance, FastifyReply } from 'fastify';
import { ServerResponse, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { WebSocketServer, type WebSocket } from 'ws';
import { Refusal } from '../../lib/errors.js';

const MAX_MESSAGE_BYTES = 1024 * 1024;

const handshakes = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_MESSAGE_BYTES });
/** By request, what followed its head. */
const upgrades = new WeakMap<IncomingMessage, Buffer>();

/** Java's client offers HTTP/2 in this way with every request. Node has stopped reading it, so it is put back without the offer. */
function declineUpgrade({ server }: FastifyInstance, request: IncomingMessage, socket: Socket, rest: Buffer): void {
  const { method, url, httpVersion, rawHeaders } = request;
  const headers = rawHeaders.flatMap((name, index) =>
    index % 2 === 1 || /^upgrade$/i.test(name) ? [] : `${name}: ${rawHeaders[index + 1]}`,
  );
  socket.unshift(
    Buffer.concat([
      Buffer.from([`${method} ${url} HTTP/${httpVersion}`, ...headers, '', ''].join('\r\n'), 'latin1'),
      rest,
    ]),
  );
  server.emit(socket instanceof TLSSocket ? 'secureConnection' : 'connection', socket);
}

/** Sends a request for a WebSocket down the same routes and guards as any other. */
export function routeWebSockets(fastify: FastifyInstance): void {
  fastify.server.on('upgrade', (request: IncomingMessage, socket: Socket, rest: Buffer) => {
    if (request.method !== 'GET' || request.headers.upgrade?.toLowerCase() !== 'websocket')
      return declineUpgrade(fastify, request, socket, rest);
    upgrades.set(request, rest);
    const response = new ServerResponse(request);
    response.assignSocket(socket.on('error', () => socket.destroy()));
    response.on('finish', () => socket.destroySoon()).shouldKeepAlive = false;
    fastify.routing(request, response);
  });
}

/** Throws a refusal unless the request asks for a WebSocket. */
export function requireUpgrade({ request }: FastifyReply): void {
  if (!upgrades.has(request.raw))
    throw new Refusal(
      'Malformed',
      'This route takes only a WebSocket. A proxy before the hub must pass the headers Upgrade and Connection on.',
    );
}

/** Resolves to `undefined` if the handshake is invalid, or the client has gone. */
export function acceptWebSocket(reply: FastifyReply): Promise<WebSocket | undefined> {
  const request = reply.hijack().request.raw;
  const { socket } = request;
  reply.raw.detachSocket(socket);
  return new Promise((resolve) => {
    if (socket.destroyed) return resolve(undefined);
    socket.once('close', () => resolve(undefined));
    handshakes.handleUpgrade(request, socket, upgrades.get(request) ?? Buffer.alloc(0), resolve);
  });
}
