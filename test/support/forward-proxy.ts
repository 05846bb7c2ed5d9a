import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect, type AddressInfo } from 'node:net';

/** The proxy variables exempt 127.0.0.1. This host is not exempt, and leads to this machine all the same. */
export const PROXIED_HOST = '0.0.0.0';

/** A stand-in for an egress proxy. It notes each `host:port` that it is asked for, and dials only loopback. */
export async function startForwardProxy() {
  const asked: string[] = [];
  const server = createServer((incoming, response) => {
    const { host, port, pathname, search } = new URL(incoming.url!);
    asked.push(host);
    const { method, headers } = incoming;
    const onward = request({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers));
    });
    incoming.pipe(onward.on('error', () => response.destroy()));
  }).on('connect', ({ url = '' }, near) => {
    asked.push(url);
    near.write('HTTP/1.1 200 OK\r\n\r\n');
    const far = connect(Number(url.split(':').at(-1)), '127.0.0.1');
    for (const socket of [near, far]) socket.on('error', () => [near, far].forEach((one) => one.destroy()));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, asked, close: () => void server.close() };
}
