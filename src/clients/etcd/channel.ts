import {
  connect,
  constants,
  type ClientHttp2Session,
  type ClientHttp2Stream,
  type IncomingHttpHeaders,
} from 'node:http2';
import type { Duplex } from 'node:stream';
import { DeadlineExceeded, type Deadline } from '../../lib/time.js';
import { formatBytes } from '../../lib/words.js';
import { EtcdError, ImplausibleReply } from './errors.js';
import { frame, FRAME_HEADER_BYTES, MessageSplitter } from './grpc-framing.js';
import { METRICS_HEADERS, readMetricsBody, unzipped } from './metrics.js';
import { methodOf, type EtcdCalls } from './protocol.js';
import { decodeReply, limitsOf } from './replies.js';

export type GrpcCallOptions = { token?: string } & ({ signal: AbortSignal } | { deadline: Deadline });

export interface StreamOptions {
  token?: string;
  signal: AbortSignal;
  /** A long silence is not a failure. */
  mayIdle?: boolean;
}

/**
 * What a stream may have in flight. HTTP/2's default of 64 KiB would allow 1 MB/s over a link of 60 ms.
 * With 4 MiB, chunks wait long enough to outlive V8's quick collections, and the hub grows by 40 MiB more.
 */
const STREAM_WINDOW_BYTES = 1024 * 1024;
const STREAM_SILENCE_MS = 30_000;

function errorIn(headers: IncomingHttpHeaders): Error | undefined {
  const status = headers['grpc-status'];
  if (status === undefined) return new Error('the connection closed, or the server does not speak gRPC');
  if (status === '0') return undefined;
  const message = String(headers['grpc-message'] ?? `gRPC status ${String(status)}`);
  return new EtcdError(Number(status), message.replaceAll('%25', '%').slice(0, 500));
}

/** The messages of a reply. Time that the reader spends on a message does not count as the server's silence. */
async function* messagesOf(stream: ClientHttp2Stream, mayIdle = false): AsyncGenerator<Buffer> {
  let reading = true;
  const silence = setTimeout(
    () => reading && !mayIdle && stream.destroy(new DeadlineExceeded(STREAM_SILENCE_MS)),
    STREAM_SILENCE_MS,
  );
  const splitter = new MessageSplitter();
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      reading = false;
      for (const message of splitter.add(chunk)) yield message;
      reading = true;
      silence.refresh();
    }
  } finally {
    clearTimeout(silence);
  }
}

/**
 * gRPC over a stream that is already open.
 * grpc-js dials for itself, so it can neither take a tunnel nor say which step of connecting failed.
 */
export class Channel {
  private readonly session: ClientHttp2Session;
  private failure?: Error;
  /** Called when the connection ends other than by `close`. */
  onLost?: () => void;

  constructor(
    private readonly socket: Duplex,
    origin: string,
  ) {
    this.session = connect(origin, { createConnection: () => socket });
    const fail = (error: Error): void => {
      this.failure ??= error;
      this.session.destroy();
      socket.destroy();
    };
    socket.on('error', fail);
    this.session.on('error', fail).on('close', () => {
      socket.destroy();
      this.onLost?.();
    });
  }

  get isOpen(): boolean {
    return !this.session.closed && !this.session.destroyed;
  }

  close(): void {
    this.onLost = undefined;
    this.session.destroy();
    this.socket.destroy();
  }

  async call<Name extends keyof EtcdCalls>(
    name: Name,
    request: EtcdCalls[Name][0],
    options: GrpcCallOptions,
  ): Promise<EtcdCalls[Name][1]> {
    const { stream, ended } = this.send(name, request, options);
    const limits = limitsOf(name, request);
    const chunks: Buffer[] = [];
    let size = 0;
    stream.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > limits.bytes) stream.close(constants.NGHTTP2_CANCEL);
      else chunks.push(chunk);
    });
    const error = await ended;
    if (size > limits.bytes) throw new ImplausibleReply(`it is larger than ${formatBytes(limits.bytes)}`);
    if (error) throw error;
    return decodeReply(name, Buffer.concat(chunks).subarray(FRAME_HEADER_BYTES), limits);
  }

  /** For a call that has many replies. The server sends them no faster than they are read. */
  async *stream<Name extends keyof EtcdCalls>(
    name: Name,
    request: EtcdCalls[Name][0],
    options: StreamOptions,
  ): AsyncGenerator<EtcdCalls[Name][1]> {
    this.session.settings({ initialWindowSize: STREAM_WINDOW_BYTES });
    this.session.setLocalWindowSize(STREAM_WINDOW_BYTES);
    const limits = limitsOf(name, request);
    const { stream, ended } = this.send(name, request, options);
    for await (const message of messagesOf(stream, options.mayIdle))
      yield decodeReply(name, message, limits) as Awaited<EtcdCalls[Name][1]>;
    const error = await ended;
    if (error) throw error;
  }

  /** A port with TLS serves HTTP on the same connection as gRPC. */
  async metrics(deadline: Deadline, path: string): Promise<Buffer> {
    const stream = this.session.request({ ':path': path, ...METRICS_HEADERS });
    const unwatch = deadline.onExpiry((error) => stream.destroy(error));
    try {
      const headers = await new Promise<IncomingHttpHeaders>((resolve, reject) => {
        stream.on('response', resolve).on('error', reject);
        stream.on('close', () => reject(new Error('the connection closed')));
      });
      return unzipped(await readMetricsBody(stream, headers[':status']));
    } finally {
      unwatch();
      stream.destroy();
    }
  }

  /** `ended` resolves to the call's error, if it had one. */
  private send(
    name: keyof EtcdCalls,
    request: object,
    options: GrpcCallOptions,
  ): { stream: ClientHttp2Stream; ended: Promise<Error | undefined> } {
    if (this.failure) throw this.failure;
    const [method, { token }] = [methodOf(name), options];
    const stream = this.session.request(
      { ':method': 'POST', ':path': method.path, 'content-type': 'application/grpc', te: 'trailers', token },
      'signal' in options ? { signal: options.signal } : undefined,
    );
    const headers: IncomingHttpHeaders = {};
    let streamError: Error | undefined;
    stream.on('response', (received) => Object.assign(headers, received));
    stream.on('trailers', (received) => Object.assign(headers, received));
    stream.on('error', (error: Error) => (streamError = error));
    stream.end(frame(method.requestSerialize(request)));
    const unwatch = 'deadline' in options ? options.deadline.onExpiry((error) => stream.destroy(error)) : undefined;
    const ended = new Promise<Error | undefined>((resolve) => {
      stream.on('close', () => {
        unwatch?.();
        const unanswered = headers['grpc-status'] === undefined;
        resolve((unanswered ? (this.failure ?? streamError) : undefined) ?? errorIn(headers));
      });
    });
    return { stream, ended };
  }
}
