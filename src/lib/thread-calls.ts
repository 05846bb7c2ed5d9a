import type { MessagePort, Worker } from 'node:worker_threads';
import { Failure, messageOf } from './errors.js';

type Methods = Record<string, (...args: never[]) => unknown>;

type Message =
  | { id: number; name: string; args: never[] }
  | { id: number; result: unknown }
  | { id: number; error: { reason?: string; message: string } };

/** A Buffer reaches another thread as a plain Uint8Array. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The parts that another thread gives, until it gives `undefined`. Each is asked for before the last is used. */
export async function* pulled(next: () => Promise<Uint8Array | undefined>): AsyncGenerator<Buffer> {
  for (let coming = next(); ;) {
    const part = await coming;
    if (!part) return;
    coming = next();
    // A failure is thrown when its turn comes.
    coming.catch(() => undefined);
    yield asBuffer(part);
  }
}

/** Calls the methods of the thread at the other end of a port, and answers its calls. A `Failure` stays one. */
export class ThreadCalls<Remote extends Methods> {
  private readonly waiting = new Map<number, { resolve: (result: never) => void; reject: (error: Error) => void }>();
  private lastId = 0;
  private ended?: Error;

  constructor(
    private readonly port: MessagePort | Worker,
    private readonly local: Methods,
  ) {
    port.on('message', (message: Message) => void this.receive(message));
  }

  call<Name extends keyof Remote & string>(
    name: Name,
    ...args: Parameters<Remote[Name]>
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    if (this.ended) return Promise.reject(this.ended);
    const id = (this.lastId += 1);
    this.port.postMessage({ id, name, args });
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  /** Fails the calls that wait, and all later ones. */
  end(cause: Error): void {
    this.ended ??= cause;
    for (const { reject } of this.waiting.values()) reject(this.ended);
    this.waiting.clear();
  }

  private async receive(message: Message): Promise<void> {
    const { id } = message;
    if ('name' in message) {
      try {
        this.port.postMessage({ id, result: await this.local[message.name]?.(...message.args) });
      } catch (error) {
        const reason = error instanceof Failure ? error.reason : undefined;
        this.port.postMessage({ id, error: { reason, message: messageOf(error) } });
      }
      return;
    }
    const caller = this.waiting.get(id);
    this.waiting.delete(id);
    if ('result' in message) return caller?.resolve(message.result as never);
    const { reason, message: text } = message.error;
    caller?.reject(reason ? new Failure(reason, text) : new Error(text));
  }
}
