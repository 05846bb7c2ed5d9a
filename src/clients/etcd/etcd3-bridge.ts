import type { CallInvocationTransformer, CallOptions, ClientDuplexStream, ServiceError } from '@grpc/grpc-js';
import type { Etcd3, IWatchRequest, IWatchResponse } from 'etcd3';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http2';
import { join } from 'node:path';
import { messageOf } from '../../lib/errors.js';
import type { Deadline } from '../../lib/time.js';
import { ANSWERED_TRAILER, type Channel } from './channel.js';
import { ConnectionError, ConnectionLost, EtcdError, ImplausibleReply } from './errors.js';
import { MAX_REPLY_BYTES } from './grpc-framing.js';
import { ETCD3_CALLS, type Etcd3Sender, type EtcdCalls } from './protocol.js';
import { decodeReply, limitsOf, replyTooLarge } from './replies.js';
import { makeSocketFolder } from './socket-folder.js';

const GRPC_RESOURCE_EXHAUSTED = 8;

type CallProperties = Parameters<CallInvocationTransformer>[0];

/**
 * One call through etcd3, with the hub's token, bounds and errors. etcd3 retries a call, and opens its circuit breaker,
 * only on errors of its own classes, so it does neither.
 */
class Exchange {
  readonly options: CallOptions & { exchange: Exchange } = { exchange: this };
  private sent?: CallProperties['call'];
  private failure?: Error;

  constructor(
    private readonly name: keyof EtcdCalls,
    private readonly request: object,
    private readonly token: string | undefined,
  ) {}

  /** grpc-js passes each call through this just before it sends it. */
  adapt(properties: CallProperties): CallProperties {
    if (this.failure) throw this.failure;
    const { call, metadata, methodDefinition, callback } = properties;
    this.sent = call;
    if (this.token) metadata.set('token', this.token);
    return {
      ...properties,
      methodDefinition: { ...methodDefinition, responseDeserialize: (message) => this.decode(message) },
      callback: callback && ((error, reply) => callback(error && (this.explain(error) as ServiceError), reply)),
    };
  }

  cancel(reason: Error = new ConnectionLost()): void {
    this.failure ??= reason;
    this.sent?.cancel();
  }

  explain({ code, details, metadata }: ServiceError): Error {
    if (this.failure) return this.failure;
    if (metadata.get(ANSWERED_TRAILER).length > 0) return new EtcdError(code, details);
    return Number(code) === GRPC_RESOURCE_EXHAUSTED ? replyTooLarge(MAX_REPLY_BYTES) : new ConnectionLost();
  }

  private decode(message: Buffer): object {
    try {
      return decodeReply(this.name, message, limitsOf(this.name, this.request));
    } catch (error) {
      // grpc-js would keep only the message.
      if (error instanceof ImplausibleReply) this.failure ??= error;
      throw error;
    }
  }
}

/**
 * An etcd3 client for as long as a channel lasts. grpc-js dials for itself, so it is given a Unix socket, whose calls
 * the channel relays. Piping the bytes would not do: etcd ignores the client certificate of a call whose scheme is http.
 */
export class Etcd3Bridge {
  private static readonly byChannel = new WeakMap<Channel, Promise<Etcd3Bridge>>();

  private constructor(private readonly etcd: Etcd3) {}

  static over(channel: Channel): Promise<Etcd3Bridge> {
    const bridge = this.byChannel.get(channel) ?? this.open(channel);
    this.byChannel.set(channel, bridge);
    return bridge;
  }

  private static async open(channel: Channel): Promise<Etcd3Bridge> {
    // Loading takes a quarter of a second and 25 MiB, which a hub that only polls need not pay.
    const { Etcd3 } = await import('etcd3');
    const path = await serve(channel).catch((error: unknown) => {
      throw new ConnectionError('TCP', `the hub cannot make a socket (${messageOf(error)}). Give it a writable TMPDIR`);
    });
    const callInvocationTransformer: CallInvocationTransformer = (properties) =>
      (properties.callOptions as Exchange['options']).exchange.adapt(properties);
    const grpcOptions = {
      callInvocationTransformer,
      'grpc.enable_channelz': 0,
      'grpc.enable_http_proxy': 0,
      'grpc.enable_retries': 0,
      'grpc.max_receive_message_length': MAX_REPLY_BYTES,
    };
    const etcd = new Etcd3({ hosts: `unix:${path}`, grpcOptions });
    void channel.closed.then(() => etcd.close());
    return new Etcd3Bridge(etcd);
  }

  async call<Name extends keyof EtcdCalls>(
    name: Name,
    request: EtcdCalls[Name][0],
    { token, deadline }: { token?: string; deadline: Deadline },
  ): Promise<EtcdCalls[Name][1]> {
    const send = ETCD3_CALLS[name as keyof typeof ETCD3_CALLS] as Etcd3Sender<object, EtcdCalls[Name][1]>;
    const exchange = new Exchange(name, request, token);
    const unwatch = deadline.onExpiry((error) => exchange.cancel(error));
    return send(this.etcd, request, exchange.options).finally(unwatch);
  }

  /** etcd3's own `Watcher` would resume after the header's revision, and so skip the rest of a fragmented one. */
  async *watch(request: IWatchRequest, token: string | undefined): AsyncGenerator<IWatchResponse> {
    const exchange = new Exchange('Watch/Watch', request, token);
    const stream = (await this.etcd.watchClient.watch(exchange.options)) as ClientDuplexStream<object, IWatchResponse>;
    try {
      stream.write(request);
      for await (const reply of stream as AsyncIterable<IWatchResponse>) yield reply;
    } catch (error) {
      throw exchange.explain(error as ServiceError);
    } finally {
      exchange.cancel();
    }
  }
}

/** Returns the path of a socket that leads to the channel, and that is removed when the channel closes. */
async function serve(channel: Channel): Promise<string> {
  const folder = await makeSocketFolder();
  const path = join(folder, 's');
  const server = createServer()
    .on('stream', (stream, headers) => channel.relay(stream, headers))
    .on('session', (session) => void channel.closed.then(() => session.destroy()));
  try {
    await once(server.listen(path), 'listening');
    return path;
  } finally {
    void channel.closed.then(() => {
      server.close();
      rmSync(folder, { recursive: true, force: true });
    });
  }
}
