import { once } from 'node:events';
import { connect, createServer, type IncomingHttpHeaders } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { frame } from '../../src/clients/etcd/grpc-framing.js';
import { methodOf } from '../../src/clients/etcd/protocol.js';

/** A stand-in that passes every call on to a real etcd, but answers the one for a snapshot with `blob`. */
export async function startEtcdWithSnapshot(endpoint: string, blob: Buffer) {
  const snapshot = methodOf('Maintenance/Snapshot');
  const real = connect(endpoint).on('error', () => undefined);
  const server = createServer().on('stream', (stream, headers) => {
    let trailers: IncomingHttpHeaders = { 'grpc-status': '0' };
    stream.on('error', () => undefined).on('wantTrailers', () => stream.sendTrailers(trailers));
    stream.respond({ ':status': 200, 'content-type': 'application/grpc' }, { waitForTrailers: true });
    if (headers[':path'] === snapshot.path)
      return void stream.resume().end(frame(snapshot.responseSerialize({ blob })));
    const onward = real.request(headers).on('error', () => stream.destroy());
    stream.pipe(onward.on('trailers', (given) => (trailers = given))).pipe(stream);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      real.destroy();
      server.close();
    },
  };
}
