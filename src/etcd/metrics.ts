import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { Target } from './target.js';

const MAX_BYTES = 8 * 1024 * 1024;

export const METRICS_HEADERS = { 'accept-encoding': 'gzip' };

export async function readMetricsBody(body: Readable, status: unknown, encoding: unknown): Promise<string> {
  if (status !== 200) throw new Error(`/metrics answered HTTP ${String(status)}`);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error('/metrics is larger than 8 MiB');
  }
  const bytes = Buffer.concat(chunks);
  return (encoding === 'gzip' ? await promisify(gunzip)(bytes, { maxOutputLength: MAX_BYTES }) : bytes).toString();
}

/** What a port without TLS serves. A metrics port answers even while the member has never had quorum. */
export async function readMetrics(target: Target, signal: AbortSignal): Promise<string> {
  const socket = await target.open(signal);
  try {
    const request = get({ path: '/metrics', headers: METRICS_HEADERS, createConnection: () => socket, signal });
    const [response] = (await once(
      request.on('error', () => undefined),
      'response',
    )) as [IncomingMessage];
    return await readMetricsBody(response, response.statusCode, response.headers['content-encoding']);
  } finally {
    socket.destroy();
  }
}

export function gaugeIn(metrics: string, name: string): number | undefined {
  const value = Number(new RegExp(`^${name} (\\S+)$`, 'm').exec(metrics)?.[1]);
  return Number.isFinite(value) ? value : undefined;
}

export function revisionIn(metrics: string): number | undefined {
  return gaugeIn(metrics, 'etcd_debugging_mvcc_current_revision') || undefined;
}

/** The IDs of the members that this one counts as cut off. */
export function inactivePeersIn(metrics: string): string[] {
  return [...metrics.matchAll(/^etcd_network_active_peers\{.*Remote="(\w+)".*\} 0$/gm)].map(([, id = '']) => id);
}
