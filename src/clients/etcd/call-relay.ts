import { createServer, type IncomingHttpHeaders, type ServerHttp2Stream } from 'node:http2';
import type { Duplex } from 'node:stream';
import { messageOf } from '../../lib/errors.js';
import { Deadline } from '../../lib/time.js';
import type { Channel } from './channel.js';
import type { Login } from './credentials.js';
import { EtcdError, GRPC_PERMISSION_DENIED, GRPC_UNAUTHENTICATED } from './errors.js';
import { logIn } from './login.js';
import { QUICK_TIMEOUT_MS } from './maintenance.js';

const GRPC_FAILED_PRECONDITION = 9;
const GRPC_UNIMPLEMENTED = 12;
const MAX_STREAMS = 100;
/** Well within the life of either kind of etcd's tokens. */
const TOKEN_KEPT_MS = 30_000;

/** A member's port also serves HTTP, which checks no token. */
const GRPC_PATH = /^\/(etcdserverpb|v3lockpb|v3electionpb)\.(\w+\/\w+)$/;

export interface RelayRules {
  /** Each call is made as the first of these that etcd accepts. With none, it is made as the channel's certificate. */
  logins: Login[];
  /** Why a call such as `KV/Put` is not passed on. Without a token, etcd checks no permission of those logins. */
  refusalOf(call: string, hasToken: boolean): string | undefined;
}

function refuse(stream: ServerHttp2Stream, { grpcCode, message }: EtcdError): void {
  if (stream.destroyed) return;
  const status = { 'grpc-status': grpcCode, 'grpc-message': message.replace(/[^ -$&-~]/g, '?') };
  stream.resume().respond({ 'content-type': 'application/grpc', ...status }, { endStream: true });
}

/** Serves etcd's gRPC without TLS or a login on one stream, and passes each call on to a member under the rules. */
export class CallRelay {
  private token?: { value: Promise<string | undefined>; at: number };

  constructor(
    private readonly channel: Channel,
    private readonly rules: RelayRules,
  ) {}

  /** Rejects if etcd refuses the logins. */
  async logIn(): Promise<string | undefined> {
    const { logins } = this.rules;
    if (logins.length === 0) return undefined;
    if (!this.token || Date.now() > this.token.at + TOKEN_KEPT_MS)
      this.token = { value: logIn(this.channel, logins, new Deadline(QUICK_TIMEOUT_MS)), at: Date.now() };
    let token: string | undefined;
    try {
      return (token = await this.token.value);
    } finally {
      // The logins may be turned on at any time, and the channel's certificate may be that of root.
      if (!token) this.token = undefined;
    }
  }

  serve(client: Duplex): void {
    createServer({ settings: { maxConcurrentStreams: MAX_STREAMS } })
      .on('stream', (stream, headers) => {
        stream.on('error', () => undefined);
        this.pass(stream, headers).catch((error: unknown) =>
          refuse(stream, error instanceof EtcdError ? error : new EtcdError(GRPC_UNAUTHENTICATED, messageOf(error))),
        );
      })
      .emit('connection', client);
  }

  private async pass(stream: ServerHttp2Stream, { ':path': path = '' }: IncomingHttpHeaders): Promise<void> {
    const call = GRPC_PATH.exec(path)?.[2];
    if (!call) throw new EtcdError(GRPC_UNIMPLEMENTED, "Only etcd's gRPC API is served here");
    // These are etcd's own words, at which its clients go on without a token.
    if (call === 'Auth/Authenticate')
      throw new EtcdError(GRPC_FAILED_PRECONDITION, 'etcdserver: authentication is not enabled');
    const token = await this.logIn();
    const refusal = this.rules.refusalOf(call, token !== undefined);
    if (refusal) throw new EtcdError(GRPC_PERMISSION_DENIED, refusal);
    this.channel.relay(stream, { ':path': path, token }, () => (this.token = undefined));
  }
}
