import type { IncomingMessage } from 'node:http';

export interface Exchange {
  method: string;
  headers: Record<string, string>;
  body?: string;
  /** How long the other side may say nothing. */
  silenceMs: number;
  signal?: AbortSignal;
}

/** Not `fetch`, which takes longer to load than the rest of a command, and follows redirects. */
export function exchange(url: URL, { body, silenceMs, ...options }: Exchange): Promise<IncomingMessage> {
  const { request } =
    url.protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
  return new Promise((resolve, reject) => {
    let incoming: IncomingMessage | undefined;
    const outgoing = request(url, { ...options, timeout: silenceMs }, (response) => resolve((incoming = response)));
    const giveUp = (): void => {
      // With data still unread, it is this side that is slow.
      if (incoming?.readableLength) outgoing.socket?.setTimeout(silenceMs).once('timeout', giveUp);
      else outgoing.destroy(new Error(`no answer within ${silenceMs / 1000}s`));
    };
    outgoing.on('timeout', giveUp).on('error', reject).end(body);
  });
}

/** Nothing if the body is not JSON. Rejects if it breaks off. */
export async function readJson(response: IncomingMessage): Promise<unknown> {
  let text = '';
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) text += chunk;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
