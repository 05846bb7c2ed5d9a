import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { promisify } from 'node:util';
import { withDeadline } from '../../lib/time.js';
import type { KubeClient } from './client.js';
import { startExec } from './exec-channels.js';
import type { ObjectReference } from './objects.js';

export interface ExecCommand {
  container: string;
  command: string[];
  input: AsyncIterable<Buffer>;
}

const SILENCE_MS = 60_000;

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
  const failing = new AbortController();
  const onFailure = (error: unknown): void => failing.abort(error);
  let succeed: () => void;
  const succeeded = new Promise<void>((resolve) => (succeed = resolve));
  const onExit = (errorText?: string): void =>
    errorText === undefined ? succeed() : onFailure(new Error(`exec: ${errorText}`));
  const exec = await startExec(client, pod, { container, command, onExit, onFailure }, signal);

  const write = promisify(exec.write);
  const step = (work: () => Promise<unknown>): Promise<unknown> => withDeadline(SILENCE_MS, failing.signal, work);
  try {
    await step(() => once(exec.webSocket, 'open'));
    for await (const chunk of input) await step(() => write(chunk));
    await step(() => succeeded);
  } finally {
    exec.close();
  }
}

/**
 * The input and output of a command in a pod's only container, for a short exchange: the stream has no backpressure. It
 * fails with the end of the command's stderr unless the command exits with 0.
 */
export async function openCommand(
  client: KubeClient,
  pod: ObjectReference,
  command: string[],
  signal: AbortSignal,
): Promise<Duplex> {
  const onFailure = (error: unknown): void => void stream.destroy(error as Error);
  const onOutput = (chunk: Buffer | null): void => void stream.push(chunk);
  const onExit = (errorText?: string): void =>
    errorText === undefined ? onOutput(null) : onFailure(new Error(errorText));
  const exec = await startExec(client, pod, { command, onOutput, onExit, onFailure }, signal);
  const stream: Duplex = new Duplex({
    read: () => undefined,
    write: (chunk: Buffer, _encoding, done) => exec.write(chunk, done),
    destroy(error, done) {
      exec.close();
      done(error);
    },
  });
  await new Promise((resolve, reject) => {
    exec.webSocket.once('open', resolve);
    stream.on('error', reject);
  });
  return stream;
}
