// The stand-ins' process. It takes orders from its parent, and ends with it.
import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import type { Duplex } from 'node:stream';
import { createApiServer } from './api-server.js';
import { createMemberServer } from './etcd.js';
import type { Order, Setting } from './stand-in.js';

const SEATS = 3;

process.on('disconnect', () => process.exit());
process.send!('ready');
const [setting] = (await once(process, 'message')) as [Setting];

let hanging = new Set<string>();
const isHanging = (name: string) => hanging.has(name);
const connections = new Set<Duplex>();
const clientUrls: string[] = [];

async function listen(server: Server): Promise<string> {
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
  return `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const members = Array.from({ length: SEATS }, (_, seat) =>
  createMemberServer(seat, { ...setting, clientUrls, isHanging }).on('connection', (stream: Duplex) =>
    connections.add(stream.on('close', () => connections.delete(stream))),
  ),
);
for (const member of members) clientUrls.push(await listen(member));
const onTunnel = (seat: number, stream: Duplex) => members[seat]!.emit('connection', stream);
const apiUrl = await listen(createApiServer({ tls: setting.tls, seats: SEATS, isHanging, onTunnel }));

process.on('message', (order: Order) => {
  if ('hang' in order) hanging = new Set(order.hang);
  else for (const stream of connections) if (Math.random() < order.breakShare) stream.destroy();
});
process.send!({ clientUrls, apiUrl });
