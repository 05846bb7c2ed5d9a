import type { FastifyReply } from 'fastify';
import { once } from 'node:events';
import type { OutgoingHttpHeaders } from 'node:http';
import type { Log } from '../config/log.js';
import { disconnectOf } from './request-input.js';

export const DOWNLOAD_TYPE = 'application/octet-stream';

type Receiver = (content: AsyncIterable<Buffer>, sizeBytes?: number, headers?: OutgoingHttpHeaders) => Promise<void>;

/** Once the first byte is sent, the only way to report a failure is to break the connection. */
export async function sendDownload(
  reply: FastifyReply,
  log: Log,
  read: (signal: AbortSignal, receive: Receiver) => Promise<void>,
): Promise<void> {
  const [response, signal] = [reply.raw, disconnectOf(reply)];
  try {
    await read(signal, async (content, sizeBytes, headers) => {
      reply.hijack();
      response.writeHead(200, {
        ...headers,
        'content-type': DOWNLOAD_TYPE,
        ...(sizeBytes && { 'content-length': sizeBytes }),
      });
      for await (const chunk of content) if (!response.write(chunk)) await once(response, 'drain', { signal });
      response.end();
    });
  } catch (err) {
    if (!response.headersSent) throw err;
    if (!signal.aborted) log.warn({ err }, 'A download broke off');
    response.destroy();
  }
}
