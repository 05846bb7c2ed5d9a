import { getStreamAsBuffer, MaxBufferError } from 'get-stream';
import { once } from 'node:events';
import { get, type IncomingHttpHeaders, type IncomingMessage, type RequestOptions } from 'node:http';
import type { Duplex, Readable } from 'node:stream';
import type { SecureContext } from 'node:tls';
import { gunzipSync } from 'node:zlib';
import type { DialTarget } from './dial-target.js';
import { AnotherMember } from './errors.js';
import { askUntilMember } from './shared-address.js';
import { tlsHandshake } from './tls.js';

const MAX_BYTES = 8 * 1024 * 1024;
/** More than the largest family that the hub reads, with the most members that it accepts. */
const MAX_FAMILY_BYTES = 128 * 1024;
const NEWLINE = 0x0a;

export const METRICS_HEADERS = { 'accept-encoding': 'gzip' };

/** Unzips in one piece, sized by gzip's trailer. Handing each 16 KiB to another thread costs more than the work. */
export function unzipped(bytes: Buffer): Buffer {
  const statedSize = bytes.length < 4 ? 0 : bytes.readUInt32LE(bytes.length - 4);
  const chunkSize = Math.min(statedSize, MAX_BYTES) + Buffer.poolSize;
  const { buffer, byteOffset, length } = gunzipSync(bytes, { chunkSize, maxOutputLength: MAX_BYTES });
  if (length !== statedSize || length === 0) return Buffer.from(buffer, byteOffset, length);
  // zlib holds on to the buffer until a full garbage collection, and would so cause one every few seconds.
  return Buffer.from(structuredClone(buffer, { transfer: [buffer] }), byteOffset, length);
}

export async function readMetricsBody(body: Readable, status: unknown, headers: IncomingHttpHeaders): Promise<Buffer> {
  // etcd answers so on a port that --listen-client-http-urls has left to gRPC.
  const remedy = status === 415 ? ". Name the members' metrics port in spec.connection.metrics" : '';
  if (status !== 200) throw new Error(`/metrics answered HTTP ${String(status)}${remedy}`);
  // get-stream reads an iterator at a quarter of the cost of a stream.
  const bytes = await getStreamAsBuffer(body.iterator(), { maxBuffer: MAX_BYTES }).catch((error: unknown) => {
    throw error instanceof MaxBufferError ? new Error('/metrics is larger than 8 MiB') : error;
  });
  return headers['content-encoding'] === 'gzip' ? unzipped(bytes) : bytes;
}

/** One plain HTTP request, on a stream that is already open. */
export async function getOver(socket: Duplex, options: RequestOptions): Promise<IncomingMessage> {
  const request = get({ ...options, createConnection: () => socket }).on('error', () => undefined);
  return ((await once(request, 'response')) as [IncomingMessage])[0];
}

/** What a port serves over HTTP/1. A metrics port answers even while the member has never had quorum. */
export async function readMetrics(
  target: Pick<DialTarget, 'open'>,
  signal: AbortSignal,
  path = '/metrics',
): Promise<Buffer> {
  const socket = await target.open(signal);
  try {
    const response = await getOver(socket, { path, headers: METRICS_HEADERS, signal });
    return await readMetricsBody(response, response.statusCode, response.headers);
  } finally {
    socket.destroy();
  }
}

/** The CA is enough to trust a metrics port, since the reply names its member. */
export function withTls({ open }: Pick<DialTarget, 'open'>, context: SecureContext): Pick<DialTarget, 'open'> {
  return {
    async open(signal) {
      const socket = await open(signal);
      try {
        return (await tlsHandshake(socket, context, undefined, signal, ['http/1.1'])).stream;
      } catch (error) {
        socket.destroy();
        throw error;
      }
    },
  };
}

/** Each request has a connection of its own, which behind a Service may lead to another member. */
export function readMetricsOf(
  wanted: string | undefined,
  target: Pick<DialTarget, 'open'>,
  signal: AbortSignal,
  path: string,
): Promise<Buffer> {
  if (!wanted) return readMetrics(target, signal, path);
  const ask = async (): Promise<Buffer> => {
    const reply = await readMetrics(target, signal, path);
    const found = /server_id="([0-9a-f]+)"/.exec(familyIn(reply, 'etcd_server_id'))?.[1] ?? wanted;
    if (found !== wanted) throw new AnotherMember(found);
    return reply;
  };
  return askUntilMember(ask, () => !signal.aborted);
}

/**
 * The lines of one family, which the format keeps together. A member serves some 150 KiB, and decoding all of that
 * would cost more than the rest of its polls.
 */
export function familyIn(metrics: Buffer, name: string): string {
  const opening = `\n${name}`;
  const opensAt = (index: number, text: string): boolean =>
    metrics.toString('latin1', index, index + text.length) === text;
  const start = opensAt(0, name) ? 0 : metrics.indexOf(opening, 0, 'latin1');
  if (start < 0) return '';
  const bounded = metrics.subarray(0, start + MAX_FAMILY_BYTES);
  let end = bounded.indexOf(NEWLINE, start + 1);
  while (end >= 0 && opensAt(end, opening)) end = bounded.indexOf(NEWLINE, end + 1);
  return bounded.toString('utf8', start, end < 0 ? undefined : end);
}

export function gaugeIn(metrics: Buffer, name: string): number | undefined {
  const value = Number(/^\S+ (\S+)$/m.exec(familyIn(metrics, `${name} `))?.[1]);
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

export function revisionIn(metrics: Buffer): number | undefined {
  return gaugeIn(metrics, 'etcd_debugging_mvcc_current_revision') || undefined;
}

/** The IDs of the members that this one counts as cut off. */
export function inactivePeersIn(metrics: Buffer): string[] {
  const lines = familyIn(metrics, 'etcd_network_active_peers{');
  return [...lines.matchAll(/Remote="(\w{1,16})".{0,200}\} 0$/gm)].map(([, id = '']) => id);
}
