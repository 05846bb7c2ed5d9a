import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { parseJson } from '../lib/json.js';

export interface HttpRequestOptions {
  method: string;
  headers: Record<string, string>;
  body?: string;
  /** How long the server may send no data. */
  idleTimeoutMs: number;
  signal?: AbortSignal;
}

/** Sends one request. Avoids `fetch`, which takes longer to load than the rest of a command, and follows redirects. */
export function sendHttpRequest(url: URL, given: HttpRequestOptions): Promise<IncomingMessage> {
  const { body, idleTimeoutMs, ...options } = given;
  const { request } =
    url.protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
  return new Promise((resolve, reject) => {
    let incoming: IncomingMessage | undefined;
    const outgoing = request(url, { ...options, timeout: idleTimeoutMs }, (response) => resolve((incoming = response)));
    const giveUp = (): void => {
      // Unread data means that the reader is slow, not the server, so the timer starts again.
      if (incoming?.readableLength) outgoing.socket?.setTimeout(idleTimeoutMs).once('timeout', giveUp);
      else outgoing.destroy(new Error(`no answer within ${idleTimeoutMs / 1000}s`));
    };
    outgoing.on('timeout', giveUp).on('error', reject).end(body);
  });
}

/** Returns `undefined` if the body is not JSON. Rejects if the body breaks off. */
export async function readJson(response: IncomingMessage): Promise<unknown> {
  return parseJson(await text(response));
}
