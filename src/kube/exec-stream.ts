import { Duplex } from 'node:stream';
import { parseJson, valueAt } from '../support/json.js';
import type { KubeClient } from './client.js';
import type { ObjectReference } from './objects.js';
import { dialPod } from './pod-channels.js';

const STDIN = 0;
const STDOUT = 1;
const STDERR = 2;
const STATUS = 3;
const STDERR_KEPT = 1000;

/**
 * The input and output of a command in a pod's only container, for a short exchange: it has no backpressure.
 * It fails with the command's last words unless that exits with 0.
 */
export async function openCommand(
  client: KubeClient,
  pod: ObjectReference,
  command: string[],
  signal: AbortSignal,
): Promise<Duplex> {
  const query = new URLSearchParams({ stdin: 'true', stdout: 'true', stderr: 'true' });
  for (const word of command) query.append('command', word);
  const fail = (error: unknown): void => void stream.destroy(error as Error);
  const onAbort = (): void => fail(signal.reason);
  const webSocket = await dialPod(client, pod, `exec?${query.toString()}`, fail, signal);
  const stream: Duplex = new Duplex({
    read: () => undefined,
    write: (chunk: Buffer, _encoding, done) => webSocket.send(Buffer.concat([Buffer.of(STDIN), chunk]), done),
    destroy(error, done) {
      signal.removeEventListener('abort', onAbort);
      webSocket.terminate();
      done(error);
    },
  });
  signal.addEventListener('abort', onAbort);
  const onClose = (): void => fail(new Error('exec: the connection closed'));
  let stderr = '';
  webSocket.on('error', fail).on('close', onClose);
  webSocket.on('message', (message: Buffer) => {
    const [channel, payload] = [message[0], message.subarray(1)];
    if (payload.length === 0) return;
    if (channel === STDOUT) stream.push(payload);
    if (channel === STDERR) stderr = (stderr + payload.toString()).slice(-STDERR_KEPT);
    if (channel !== STATUS) return;
    const [status, cause] = ['status', 'message'].map((field) => valueAt(parseJson(payload.toString()), [field]));
    if (status !== 'Success') return fail(new Error(stderr.trim() || String(cause)));
    webSocket.off('close', onClose);
    stream.push(null);
  });
  await new Promise((resolve, reject) => {
    webSocket.once('open', resolve);
    stream.on('error', reject);
  });
  return stream;
}
