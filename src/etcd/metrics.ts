import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import type { Target } from './target.js';

const MAX_BYTES = 8 * 1024 * 1024;

/** What a member's plain metrics port serves. It answers even while the member has never had quorum. */
export async function readMetrics(target: Target, signal: AbortSignal): Promise<string> {
  const socket = await target.open(signal);
  try {
    const request = get({ path: '/metrics', createConnection: () => socket, signal }).on('error', () => undefined);
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    if (response.statusCode !== 200) throw new Error(`/metrics answered HTTP ${response.statusCode}`);
    let text = '';
    for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
      text += chunk;
      if (text.length > MAX_BYTES) throw new Error('/metrics is larger than 8 MiB');
    }
    return text;
  } finally {
    socket.destroy();
  }
}

export function revisionIn(metrics: string): number | undefined {
  return Number(/^etcd_debugging_mvcc_current_revision (\S+)$/m.exec(metrics)?.[1]) || undefined;
}
