import { once } from 'node:events';
import { promisify } from 'node:util';
import { parseJson, valueAt } from '../support/json.js';
import { withDeadline } from '../support/time.js';
import type { KubeClient } from './client.js';
import type { ObjectReference } from './objects.js';
import { dialPod } from './pod-channels.js';

export interface Command {
  container: string;
  command: string[];
  input: AsyncIterable<Buffer>;
}

const STDIN = Buffer.of(0);
const STDERR = 2;
const STATUS = 3;
const SILENCE_MS = 60_000;
const STDERR_KEPT = 1000;

/**
 * Runs a command in a pod and feeds it, no faster than it reads. Rejects unless it exits with 0.
 * This protocol cannot close the input, so the command must know how much to read.
 */
export async function execWithInput(
  client: KubeClient,
  pod: ObjectReference,
  { container, command, input }: Command,
  signal: AbortSignal,
): Promise<void> {
  const query = new URLSearchParams({ container, stdin: 'true', stderr: 'true' });
  for (const word of command) query.append('command', word);
  const failing = new AbortController();
  const fail = (error: unknown): void => failing.abort(error);
  const webSocket = await dialPod(client, pod, `exec?${query.toString()}`, fail, signal);
  const onClose = (): void => fail(new Error('exec: the connection closed'));
  const onAbort = (): void => fail(signal.reason);
  webSocket.on('error', fail).on('close', onClose);
  signal.addEventListener('abort', onAbort);

  let stderr = '';
  const succeeded = new Promise<void>((resolve) => {
    webSocket.on('message', (message: Buffer) => {
      const text = message.toString('utf8', 1);
      if (message[0] === STDERR) stderr = (stderr + text).slice(-STDERR_KEPT);
      if (message[0] !== STATUS || !text) return;
      const [status, cause] = ['status', 'message'].map((field) => valueAt(parseJson(text), [field]));
      if (status !== 'Success') return fail(new Error(`exec: ${stderr.trim() || String(cause)}`));
      webSocket.off('close', onClose);
      resolve();
    });
  });

  const send = promisify<Buffer, void>((message, done) => webSocket.send(message, (error) => done(error)));
  const step = (work: () => Promise<unknown>): Promise<unknown> => withDeadline(SILENCE_MS, failing.signal, work);
  try {
    await step(() => once(webSocket, 'open'));
    for await (const chunk of input) await step(() => send(Buffer.concat([STDIN, chunk])));
    await step(() => succeeded);
  } finally {
    signal.removeEventListener('abort', onAbort);
    webSocket.terminate();
  }
}
