import type WebSocket from 'ws';
import { parseJson, valueAt } from '../../lib/json.js';
import type { KubeClient } from './client.js';
import type { ObjectReference } from './objects.js';
import { dialPod } from './pod-channels.js';

interface ExecOptions {
  command: string[];
  /** Default: the pod's only container. */
  container?: string;
  /** Without this callback, the output is not asked for. */
  onOutput?: (chunk: Buffer) => void;
  /** Is given the end of stderr, or else Kubernetes' message. `undefined` if the command exited with 0. */
  onExit: (errorText?: string) => void;
  /** The connection has failed, or the signal has fired. */
  onFailure: (error: unknown) => void;
}

export interface ExecSession {
  /** The socket has yet to open. */
  webSocket: WebSocket;
  write: (input: Buffer, done: (error?: Error) => void) => void;
  close(): void;
}

const [STDIN, STDOUT, STDERR, STATUS] = [0, 1, 2, 3];
const STDERR_KEPT = 1000;

/** Starts a command in a pod, and sorts out the channels of Kubernetes' protocol. */
export async function startExec(
  client: KubeClient,
  pod: ObjectReference,
  { command, container, onOutput, onExit, onFailure }: ExecOptions,
  signal: AbortSignal,
): Promise<ExecSession> {
  const query = new URLSearchParams({ stdin: 'true', stderr: 'true' });
  if (container) query.set('container', container);
  if (onOutput) query.set('stdout', 'true');
  for (const word of command) query.append('command', word);
  const webSocket = await dialPod(client, pod, `exec?${query.toString()}`, onFailure, signal);
  const onClose = (): void => onFailure(new Error('exec: the connection closed'));
  const onAbort = (): void => onFailure(signal.reason);
  signal.addEventListener('abort', onAbort);

  let stderr = '';
  webSocket.on('error', onFailure).on('close', onClose);
  webSocket.on('message', (message: Buffer) => {
    const [channel, payload] = [message[0], message.subarray(1)];
    if (payload.length === 0) return;
    if (channel === STDOUT) onOutput?.(payload);
    if (channel === STDERR) stderr = (stderr + payload.toString()).slice(-STDERR_KEPT);
    if (channel !== STATUS) return;
    const [status, cause] = ['status', 'message'].map((field) => valueAt(parseJson(payload.toString()), [field]));
    webSocket.off('close', onClose);
    onExit(status === 'Success' ? undefined : stderr.trim() || String(cause));
  });
  return {
    webSocket,
    write: (input, done) => webSocket.send(Buffer.concat([Buffer.of(STDIN), input]), done),
    close() {
      signal.removeEventListener('abort', onAbort);
      webSocket.terminate();
    },
  };
}
