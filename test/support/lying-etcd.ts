import { once } from 'node:events';
import { createServer, type Http2Session } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { frame } from '../../src/clients/etcd/grpc-framing.js';
import { methodOf, type EtcdCalls } from '../../src/clients/etcd/protocol.js';

/** By call: fields that replace those of a sound reply, or the whole message. */
export type Lies = Partial<Record<keyof EtcdCalls, object | Buffer>>;

/** A stand-in for one member on loopback, which says what no etcd would. */
export async function startLyingEtcd() {
  const sessions = new Set<Http2Session>();
  // A refused reply may still be in the server's memory when the next call comes.
  const server = createServer({ maxSessionMemory: 100 }).on('session', (session) =>
    sessions.add(session.on('error', () => undefined)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const url = `http://127.0.0.1:${port}`;
  const member = { ID: '1', name: 'liar', peerURLs: [], clientURLs: [url] };
  const truths: Lies = {
    'Maintenance/Status': { version: '3.6.4', leader: '1', dbSize: 4096 },
    'Cluster/MemberList': { members: [member] },
    'KV/Range': {},
  };
  const close = () => {
    for (const session of sessions) session.destroy();
    server.close();
  };
  const liar = { url, member, lies: {} as Lies, paths: [] as unknown[], otherStatus: 12, close };
  server.on('stream', (stream, { ':path': path }) => {
    stream.on('error', () => undefined).resume();
    liar.paths.push(path);
    const call = (Object.keys(truths) as (keyof EtcdCalls)[]).find((one) => methodOf(one).path === path);
    if (!call) return stream.respond({ ':status': 200, 'grpc-status': liar.otherStatus }, { endStream: true });
    const [lie, header] = [liar.lies[call], { cluster_id: port, member_id: '1', revision: 1 }];
    stream.respond({ ':status': 200 }, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' }));
    stream.end(
      frame(
        Buffer.isBuffer(lie) ? lie : methodOf(call).responseSerialize(Object.assign({ header }, truths[call], lie)),
      ),
    );
  });
  return liar;
}
