import { createHash } from 'node:crypto';
import { createSecureServer, type Http2SecureServer, type ServerHttp2Stream } from 'node:http2';
import type { TLSSocket } from 'node:tls';
import { gzipSync } from 'node:zlib';
import { frame } from '../../../../src/clients/etcd/grpc-framing.js';
import { methodOf, type EtcdCalls } from '../../../../src/clients/etcd/protocol.js';
import type { ClientTls } from '../../../sandbox/local/tls.js';

export interface EtcdTerms {
  tls: ClientTls;
  version: string;
  /** What a real member served at /metrics. */
  metrics: string;
  clientUrls: string[];
  isHanging(cluster: string): boolean;
}

const WRITES_PER_SECOND = 20;
const STARTED_AT = Date.now();

function idOf(text: string): string {
  return createHash('sha256').update(text).digest().readBigUInt64BE().toString();
}

function framed(call: keyof EtcdCalls, reply: object): Buffer {
  return frame(methodOf(call).responseSerialize(reply));
}

/** A member's replies, by gRPC path. The revision rises, as on a cluster that is in use. */
function repliesOf(cluster: string, seat: number, { version, clientUrls }: EtcdTerms): Record<string, () => Buffer> {
  const members = clientUrls.map((url, index) => ({
    ID: idOf(`${cluster} ${index}`),
    name: `${cluster}-${index}`,
    peerURLs: [`https://${cluster}-${index}.peers.stand-in.test:2380`],
    clientURLs: [url],
  }));
  const ids = { cluster_id: idOf(cluster), member_id: members[seat]!.ID };
  const answering = (call: keyof EtcdCalls, bodyAt: (revision: number) => object) => {
    const reply = () => {
      const revision = 1 + Math.floor((Date.now() - STARTED_AT) / 1000) * WRITES_PER_SECOND;
      return framed(call, { header: { ...ids, revision }, ...bodyAt(revision) });
    };
    return [methodOf(call).path, reply] as const;
  };
  const sizes = { dbSize: 48 * 2 ** 20, dbSizeInUse: 40 * 2 ** 20 };
  return Object.fromEntries([
    answering('Maintenance/Status', (index) => ({
      ...sizes,
      version,
      leader: members[0]!.ID,
      raftTerm: 2,
      raftIndex: index,
      raftAppliedIndex: index,
    })),
    answering('Cluster/MemberList', () => ({ members })),
    answering('KV/Range', () => ({ count: 1000 })),
    answering('Maintenance/HashKV', () => ({ hash: 1, compact_revision: 1 })),
  ]);
}

function answer(stream: ServerHttp2Stream, reply: Buffer): void {
  stream.respond({ ':status': 200, 'content-type': 'application/grpc' }, { waitForTrailers: true, sendDate: false });
  stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0', 'grpc-message': '' }));
  stream.end(reply);
}

/** A stand-in for one member of every cluster, behind mutual TLS. The client's SNI name chooses the cluster. */
export function createMemberServer(seat: number, terms: EtcdTerms): Http2SecureServer {
  const metrics = gzipSync(terms.metrics);
  const clusterOf = (serverName: string) => serverName.split('.')[0]!;
  const server = createSecureServer({
    ...terms.tls,
    requestCert: true,
    SNICallback: (name, proceed) => terms.isHanging(clusterOf(name)) || proceed(null),
  });
  return server.on('session', (session) => {
    const cluster = clusterOf(String((session.socket as TLSSocket).servername));
    const replies = repliesOf(cluster, seat, terms);
    session.on('error', () => undefined);
    session.on('stream', (stream, { ':path': path = '' }) => {
      stream.on('error', () => undefined).resume();
      if (terms.isHanging(cluster)) return;
      if (path !== '/metrics') return answer(stream, replies[path]!());
      stream.respond({ ':status': 200, 'content-encoding': 'gzip' });
      stream.end(metrics);
    });
  });
}
