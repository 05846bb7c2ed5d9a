import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { gunzipSync } from 'node:zlib';
import type { DialTarget } from './dial-target.js';

const MAX_BYTES = 8 * 1024 * 1024;
/** More than the largest family that the hub reads, with the most members that it accepts. */
const MAX_FAMILY_BYTES = 128 * 1024;
const NEWLINE = 0x0a;
const GZIP_MAGIC = 0x1f8b;

export const METRICS_HEADERS = { 'accept-encoding': 'gzip' };

/** Unzips in one piece, sized by gzip's trailer. Handing each 16 KiB to another thread costs more than the work. */
export function unzipped(bytes: Buffer): Buffer {
  if (bytes.length < 4 || bytes.readUInt16BE() !== GZIP_MAGIC) return bytes;
  const statedSize = bytes.readUInt32LE(bytes.length - 4);
  const chunkSize = Math.min(statedSize, MAX_BYTES) + Buffer.poolSize;
  const { buffer, byteOffset, length } = gunzipSync(bytes, { chunkSize, maxOutputLength: MAX_BYTES });
  if (length !== statedSize || length === 0) return Buffer.from(buffer, byteOffset, length);
  // zlib holds on to the buffer until a full garbage collection, and would so cause one every few seconds.
  return Buffer.from(structuredClone(buffer, { transfer: [buffer] }), byteOffset, length);
}

/** The body as it was sent, which may be zipped. */
export async function readMetricsBody(body: Readable, status: unknown): Promise<Buffer> {
  if (status !== 200) throw new Error(`/metrics answered HTTP ${String(status)}`);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error('/metrics is larger than 8 MiB');
  }
  return Buffer.concat(chunks);
}

/** What a port without TLS serves. A metrics port answers even while the member has never had quorum. */
export async function readMetrics(target: DialTarget, signal: AbortSignal, path = '/metrics'): Promise<Buffer> {
  const socket = await target.open(signal);
  try {
    const request = get({ path, headers: METRICS_HEADERS, createConnection: () => socket, signal });
    const [response] = (await once(
      request.on('error', () => undefined),
      'response',
    )) as [IncomingMessage];
    return unzipped(await readMetricsBody(response, response.statusCode));
  } finally {
    socket.destroy();
  }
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
