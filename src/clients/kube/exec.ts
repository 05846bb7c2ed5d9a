import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { promisify } from 'node:util';
import { parseJson, valueAt } from '../../lib/json.js';
import { withDeadline } from '../../lib/time.js';
import type { KubeClient } from './client.js';
import type { ObjectReference } from './objects.js';
import { dialPod } from './pod-channels.js';

export interface ExecCommand {
  container: string;
  command: string[];
  input: AsyncIterable<Buffer>;
}

const [STDIN, STDOUT, STDERR, STATUS] = [0, 1, 2, 3];
const STDERR_KEPT = 1000;
const SILENCE_MS = 60_000;

/** The stream emits `open` once it can be written to. Unless the command exits with 0, it fails with its stderr's end. */
async function startCommand(
  client: KubeClient,
  pod: ObjectReference,
  { command, options, errorPrefix = '' }: { command: string[]; options: Record<string, string>; errorPrefix?: string },
  signal: AbortSignal,
): Promise<Duplex> {
  const query = new URLSearchParams({ stdin: 'true', stderr: 'true', ...options });
  for (const word of command) query.append('command', word);
  const fail = (error: unknown): void => void stream.destroy(error as Error);
  const webSocket = await dialPod(client, pod, `exec?${query.toString()}`, fail, signal);
  const onClose = (): void => fail(new Error('exec: the connection closed'));
  const onAbort = (): void => fail(signal.reason);
  const stream: Duplex = new Duplex({
    read: () => webSocket.resume(),
    write: (chunk: Buffer, _encoding, done) => webSocket.send(Buffer.concat([Buffer.of(STDIN), chunk]), done),
    destroy(error, done) {
      signal.removeEventListener('abort', onAbort);
      webSocket.terminate();
      done(error);
    },
  });
  signal.addEventListener('abort', onAbort);

  let stderr = '';
  webSocket.on('error', fail).on('close', onClose);
  webSocket.on('open', () => stream.emit('open'));
  webSocket.on('message', (message: Buffer) => {
    const [channel, payload] = [message[0], message.subarray(1)];
    if (payload.length === 0) return;
    if (channel === STDOUT && !stream.push(payload)) webSocket.pause();
    if (channel === STDERR) stderr = (stderr + payload.toString()).slice(-STDERR_KEPT);
    if (channel !== STATUS) return;
    const [status, cause] = ['status', 'message'].map((field) => valueAt(parseJson(payload.toString()), [field]));
    webSocket.off('close', onClose);
    if (status === 'Success') stream.push(null);
    else fail(new Error(errorPrefix + (stderr.trim() || String(cause))));
  });
  return stream;
}

/**
 * Runs a command in a pod and feeds it, no faster than it reads. Rejects unless it exits with 0.
 * This protocol cannot close the input, so the command must know how much to read.
 */
export async function execWithInput(
  client: KubeClient,
  pod: ObjectReference,
  { container, command, input }: ExecCommand,
  signal: AbortSignal,
): Promise<void> {
  const stream = await startCommand(client, pod, { command, options: { container }, errorPrefix: 'exec: ' }, signal);
  const failing = new AbortController();
  stream.on('error', (error) => failing.abort(error)).resume();
  const succeeded = new Promise((resolve) => stream.on('end', resolve));
  const write = promisify<Buffer, void>((chunk, done) => void stream.write(chunk, done));
  const step = (work: () => Promise<unknown>): Promise<unknown> => withDeadline(SILENCE_MS, failing.signal, work);
  try {
    await step(() => once(stream, 'open'));
    for await (const chunk of input) await step(() => write(chunk));
    await step(() => succeeded);
  } catch (error) {
    // A write that follows the command's failure is refused before the stream reports that failure.
    throw stream.errored ?? error;
  } finally {
    stream.destroy();
  }
}

/** The input and output of a command in a pod. */
export async function openCommand(
  client: KubeClient,
  pod: ObjectReference,
  { container, command }: Omit<ExecCommand, 'input'>,
  signal: AbortSignal,
): Promise<Duplex> {
  const stream = await startCommand(client, pod, { command, options: { container, stdout: 'true' } }, signal);
  await new Promise((resolve, reject) => stream.once('open', resolve).on('error', reject));
  return stream;
}

/** The output of a command in a pod, no faster than it is read. It fails unless the command exits with 0. */
export async function* execForOutput(
  client: KubeClient,
  pod: ObjectReference,
  command: Omit<ExecCommand, 'input'>,
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  const options = { container: command.container, stdout: 'true' };
  const stream = await startCommand(client, pod, { ...command, options, errorPrefix: 'exec: ' }, signal);
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
  const next = (): Promise<IteratorResult<Buffer>> => withDeadline(SILENCE_MS, undefined, () => chunks.next());
  try {
    for (let chunk = await next(); !chunk.done; chunk = await next()) yield chunk.value;
  } finally {
    stream.destroy();
  }
}
