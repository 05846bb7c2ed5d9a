import type { ISnapshotResponse, IWatchRequest } from 'etcd3';
import {
  connect,
  constants,
  type ClientHttp2Session,
  type ClientHttp2Stream,
  type IncomingHttpHeaders,
  type ServerHttp2Stream,
} from 'node:http2';
import type { Duplex } from 'node:stream';
import { DeadlineExceeded, type Deadline } from '../../lib/time.js';
import { EtcdError } from './errors.js';
import { frame, FRAME_HEADER_BYTES, MessageSplitter } from './grpc-framing.js';
import { METRICS_HEADERS, readMetricsBody } from './metrics.js';
import { methodOf, type EtcdCalls, type RecordsReply } from './protocol.js';
import { decodeReply, limitsOf, replyTooLarge } from './replies.js';

export type GrpcCallOptions = { token?: string } & ({ signal: AbortSignal } | { deadline: Deadline });

interface OpenCall {
  stream: ClientHttp2Stream;
  /** Resolves to the call's error, if it had one. */
  ended: Promise<Error | undefined>;
}

/** Marks a relayed call's error as the member's own. grpc-js reports its own failures with the same codes. */
export const ANSWERED_TRAILER = 'etcdhub-answered';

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
async function* messagesOf(stream: ClientHttp2Stream): AsyncGenerator<Buffer> {
  let reading = true;
  const silence = setTimeout(
    () => reading && stream.destroy(new DeadlineExceeded(STREAM_SILENCE_MS)),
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

/** gRPC over a stream that is already open, at under half of grpc-js's cost for each call. */
export class Channel {
  readonly closed: Promise<void>;
  private readonly session: ClientHttp2Session;
  private failure?: Error;
  private isWide = false;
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
    this.closed = new Promise((resolve) => this.session.on('close', resolve));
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
    // get-stream would make each poll dearer.
    stream.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > limits.bytes) stream.close(constants.NGHTTP2_CANCEL);
      else chunks.push(chunk);
    });
    const error = await ended;
    if (size > limits.bytes) throw replyTooLarge(limits.bytes);
    if (error) throw error;
    return decodeReply(name, Buffer.concat(chunks).subarray(FRAME_HEADER_BYTES), limits);
  }

  /** The server sends the parts no faster than they are read. */
  async *snapshot(options: GrpcCallOptions): AsyncGenerator<ISnapshotResponse> {
    const name = 'Maintenance/Snapshot';
    this.widenWindow();
    const { stream, ended } = this.send(name, {}, options);
    for await (const message of messagesOf(stream)) yield decodeReply(name, message, limitsOf(name, {}));
    const error = await ended;
    if (error) throw error;
  }

  /** A watch that may stay silent. Like a snapshot, it is sent no faster than it is read. */
  async *watchRecords(request: IWatchRequest, options: GrpcCallOptions): AsyncGenerator<RecordsReply> {
    const [name, limits] = ['Watch/Records', limitsOf('Watch/Records', request)] as const;
    this.widenWindow();
    const { stream, ended } = this.send(name, request, options);
    const splitter = new MessageSplitter(limits.bytes);
    for await (const chunk of stream as AsyncIterable<Buffer>)
      for (const message of splitter.add(chunk)) yield decodeReply(name, message, limits);
    const error = await ended;
    if (error) throw error;
  }

  /** Passes another client's call on to the member, and its replies back. */
  relay(near: ServerHttp2Stream, { ':path': path = '', token }: IncomingHttpHeaders, onRefused?: () => void): void {
    near.on('error', () => undefined);
    if (!this.isOpen || near.closed) return void near.destroy();
    this.widenWindow();
    const { stream: far, ended } = this.request(path, token?.toString());
    near.on('close', () => far.destroy());
    near.respond({ 'content-type': 'application/grpc' }, { waitForTrailers: true });
    near.pipe(far).pipe(near, { end: false });
    void ended.then((error) => {
      if (error && !(error instanceof EtcdError)) return void near.destroy();
      if (error) onRefused?.();
      const status = { 'grpc-status': error?.grpcCode ?? 0, 'grpc-message': encodeURI(error?.message ?? '') };
      near.on('wantTrailers', () => near.sendTrailers({ ...status, [ANSWERED_TRAILER]: 'true' })).end();
    });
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
      return await readMetricsBody(stream, headers[':status'], headers);
    } finally {
      unwatch();
      stream.destroy();
    }
  }

  private widenWindow(): void {
    if (this.isWide) return;
    this.isWide = true;
    this.session.settings({ initialWindowSize: STREAM_WINDOW_BYTES });
    this.session.setLocalWindowSize(STREAM_WINDOW_BYTES);
  }

  private send(name: keyof EtcdCalls, request: object, options: GrpcCallOptions): OpenCall {
    if (this.failure) throw this.failure;
    const method = methodOf(name);
    const call = this.request(method.path, options.token, 'signal' in options ? { signal: options.signal } : undefined);
    const { stream } = call;
    stream.end(frame(method.requestSerialize(request)));
    const unwatch = 'deadline' in options && options.deadline.onExpiry((error) => stream.destroy(error));
    if (unwatch) stream.on('close', unwatch);
    return call;
  }

  private request(path: string, token: string | undefined, options?: { signal: AbortSignal }): OpenCall {
    const stream = this.session.request(
      { ':method': 'POST', ':path': path, 'content-type': 'application/grpc', te: 'trailers', token },
      options,
    );
    const headers: IncomingHttpHeaders = {};
    let streamError: Error | undefined;
    stream.on('response', (received) => Object.assign(headers, received));
    stream.on('trailers', (received) => Object.assign(headers, received));
    stream.on('error', (error: Error) => (streamError = error));
    const ended = new Promise<Error | undefined>((resolve) => {
      stream.on('close', () => {
        const unanswered = headers['grpc-status'] === undefined;
        resolve((unanswered ? (this.failure ?? streamError) : undefined) ?? errorIn(headers));
      });
    });
    return { stream, ended };
  }
}
