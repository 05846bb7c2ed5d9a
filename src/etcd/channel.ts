import { connect, constants, type ClientHttp2Session, type IncomingHttpHeaders } from 'node:http2';
import type { Duplex } from 'node:stream';
import { EtcdError } from './errors.js';
import { methodOf, type Calls } from './protocol.js';

const FRAME_HEADER_BYTES = 5;
const MAX_REPLY_BYTES = 16 * 1024 * 1024;

function frame(message: Buffer): Buffer {
  const header = Buffer.alloc(FRAME_HEADER_BYTES);
  header.writeUInt32BE(message.length, 1);
  return Buffer.concat([header, message]);
}

function errorIn(headers: IncomingHttpHeaders): Error | undefined {
  const status = headers['grpc-status'];
  if (status === undefined) return new Error('the connection closed, or the server does not speak gRPC');
  if (status === '0') return undefined;
  const message = String(headers['grpc-message'] ?? `gRPC status ${String(status)}`);
  return new EtcdError(Number(status), message.replaceAll('%25', '%').slice(0, 500));
}

/**
 * Unary gRPC over a stream that is already open.
 * grpc-js dials for itself, so it can neither take a tunnel nor say which step of connecting failed.
 */
export class Channel {
  private readonly session: ClientHttp2Session;
  private failure?: Error;

  constructor(
    private readonly socket: Duplex,
    origin: string,
  ) {
    this.session = connect(origin, { createConnection: () => socket });
    const fail = (error: Error): void => {
      this.failure ??= error;
      this.close();
    };
    socket.on('error', fail);
    this.session.on('error', fail).on('close', () => socket.destroy());
  }

  get isOpen(): boolean {
    return !this.session.closed && !this.session.destroyed;
  }

  close(): void {
    this.session.destroy();
    this.socket.destroy();
  }

  call<Name extends keyof Calls>(
    name: Name,
    request: Calls[Name][0],
    { token, signal }: { token?: string; signal: AbortSignal },
  ): Promise<Calls[Name][1]> {
    const method = methodOf(name);
    return new Promise<Buffer>((resolve, reject) => {
      if (this.failure) throw this.failure;
      const stream = this.session.request(
        { ':method': 'POST', ':path': method.path, 'content-type': 'application/grpc', te: 'trailers', token },
        { signal },
      );
      const chunks: Buffer[] = [];
      const headers: IncomingHttpHeaders = {};
      let size = 0;
      let streamError: Error | undefined;
      stream.on('response', (received) => Object.assign(headers, received));
      stream.on('trailers', (received) => Object.assign(headers, received));
      stream.on('error', (error: Error) => (streamError = error));
      stream.on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        size += chunk.length;
        if (size > MAX_REPLY_BYTES) stream.close(constants.NGHTTP2_CANCEL);
      });
      stream.on('close', () => {
        const unanswered = headers['grpc-status'] === undefined;
        const error = (unanswered ? (this.failure ?? streamError) : undefined) ?? errorIn(headers);
        if (error) reject(error);
        else resolve(Buffer.concat(chunks).subarray(FRAME_HEADER_BYTES));
      });
      stream.end(frame(method.requestSerialize(request)));
    }).then((reply) => method.responseDeserialize(reply));
  }
}
