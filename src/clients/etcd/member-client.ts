import type { ISnapshotResponse, IStatusResponse, IWatchRequest, IWatchResponse } from 'etcd3';
import { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { PeerCertificate, SecureContext, TLSSocket } from 'node:tls';
import { parseEndpoint } from '../../lib/address.js';
import { checkFence } from '../../lib/fence.js';
import { Deadline, withDeadline } from '../../lib/time.js';
import { Channel } from './channel.js';
import type { EtcdCredentials, Login } from './credentials.js';
import { diagnose, type ConnectionStage } from './diagnosis.js';
import type { DialTarget } from './dial-target.js';
import {
  AnotherMember,
  ConnectionError,
  ConnectionLost,
  EtcdError,
  ForeignMember,
  GRPC_UNAUTHENTICATED,
  GrpcProxy,
  ImplausibleReply,
  isDenied,
  isEtcdError,
} from './errors.js';
import { Etcd3Bridge } from './etcd3-bridge.js';
import { logIn } from './login.js';
import { readMetricsOf, withTls } from './metrics.js';
import { changesCluster, ETCD3_CALLS, toHexId, type EtcdCalls, type RecordsReply } from './protocol.js';
import { askUntilMember } from './shared-address.js';
import { carriesName, chainOf, ownCertificateOf, tlsHandshake, wrongName, type CertificateInUse } from './tls.js';

export const CONNECT_TIMEOUT_MS = 5000;
const LOGIN_TIMEOUT_MS = 15_000;

/**
 * Drops this soon after the last are not reported. Behind a proxy that hangs up on every idle connection, each drop
 * would otherwise bring a poll, and so the next drop.
 */
const DROPS_IGNORED_MS = 5000;

/** Long enough for the first inspections of a large fleet, which would otherwise double the handshakes of a start. */
const RECENT_HANDSHAKE_MS = 600_000;

const LOGIN_MISSING = /user name is empty|user name not found|revision of auth store is old/;

/** A member that is down is not searched for in every poll. */
const SEARCH_PAUSE_MS = 15_000;

type Identity = { status: IStatusResponse; latencyMs: number };

export type EtcdCaller = Pick<MemberClient, 'call'>;

/** A member on a new connection, from which only the status has been read. */
export interface NewConnection extends Pick<MemberClient, 'call' | 'address'> {
  status: IStatusResponse;
  clusterId: string;
  label: string;
}

export interface ConnectionGate {
  /** Rejects if the connection must not be used. */
  admit(newcomer: NewConnection): Promise<void>;
}

export interface MemberClientHooks {
  gate?: ConnectionGate;
  /** The connection is the poller's. Each `call` then opens one of its own, and leaves no etcd3 client behind. */
  isPolled?: boolean;
  /** Called when the member, or a proxy or tunnel before it, has ended the connection. */
  onDropped?: () => void;
}

/** A persistent connection to one member. It reconnects, and logs in again, when it must. */
export class MemberClient {
  /** When the connection was made. While this stays the same, so does the process at the other end. */
  connectedAt = 0;
  /** Calls on this very connection, and without etcd3: for the poll, and for small reads that every cluster gets. */
  readonly lean: EtcdCaller = { call: (name, request, timeoutMs) => this.callHere(name, request, timeoutMs, false) };
  private channel?: Channel;
  private connecting?: Promise<Channel>;
  private stage: ConnectionStage = 'opening';
  private token?: string;
  private inheritedToken?: string;
  private handshake?: { at: number; stream: TLSSocket; shown: CertificateInUse[] };
  /** The cluster that the member was last identified with, and the connection on which that was shown. */
  private clusterId?: string;
  private identified?: Channel;
  /** Never changes once it is set, so that whoever holds this client reaches that member or none. */
  private memberId?: string;
  /** The client dials again if its address leads to another member. */
  private searches = false;
  private searchesAgainAt = 0;
  private readonly membersAnswering = new WeakMap<Channel, string>();
  private droppedAt = -Infinity;
  private readonly addresses = new WeakMap<Channel, string>();
  private readonly closing = new AbortController();

  constructor(
    readonly target: DialTarget,
    private readonly credentials: EtcdCredentials,
    private readonly secureContext: () => SecureContext,
    private readonly hooks: MemberClientHooks = {},
  ) {
    if (target.isShared) [this.memberId, this.searches] = [target.memberId, true];
  }

  /** What the target's name resolved to, for the latest connection. `undefined` through a tunnel. */
  get address(): string | undefined {
    return this.channel && this.addresses.get(this.channel);
  }

  isOf(memberId: string): boolean {
    return this.memberId === memberId;
  }

  close(): void {
    this.closing.abort();
    this.channel?.close();
  }

  /** Resolves once a call could be sent. A dial that takes longer than `timeoutMs` continues, for a later caller. */
  async connect(timeoutMs: number): Promise<Channel> {
    if (this.channel?.isOpen) return this.channel;
    const deadline = new Deadline(timeoutMs);
    this.connecting ??= withDeadline(CONNECT_TIMEOUT_MS, this.closing.signal, (signal) => this.dial(signal)).finally(
      () => (this.connecting = undefined),
    );
    try {
      return await deadline.limit(this.connecting);
    } catch (error) {
      throw this.explain(error);
    }
  }

  /** Asks for the member's status, and pins its cluster ID: for later connections, and for dedicated ones too. */
  async identify(timeoutMs: number, clusterId: string | undefined): Promise<Identity> {
    const ask = (): Promise<Identity> => this.identifyOnce(timeoutMs, clusterId);
    if (!this.searches) return ask();
    const endsAt = Date.now() < this.searchesAgainAt ? 0 : Date.now() + timeoutMs;
    return askUntilMember(ask, () => Date.now() < endsAt).catch((error: unknown) => {
      if (endsAt > 0) this.searchesAgainAt = Date.now() + SEARCH_PAUSE_MS;
      throw error;
    });
  }

  private async identifyOnce(timeoutMs: number, clusterId: string | undefined): Promise<Identity> {
    const channel = await this.connect(timeoutMs);
    const startedAt = performance.now();
    const status = await this.callOn(channel, 'Maintenance/Status', {}, new Deadline(timeoutMs));
    const latencyMs = performance.now() - startedAt;
    const [found, memberId] = [toHexId(status.header.cluster_id), toHexId(status.header.member_id)];
    if (found !== (clusterId ?? found)) {
      this.identified = undefined;
      throw new ForeignMember(found);
    }
    if (memberId !== (this.membersAnswering.get(channel) ?? memberId)) throw new GrpcProxy();
    this.membersAnswering.set(channel, memberId);
    if (memberId !== (this.memberId ??= memberId)) {
      channel.close();
      throw new AnotherMember(memberId);
    }
    if (channel !== this.identified || found !== this.clusterId) {
      // A refusal by the gate must also hold for callers that already have this client.
      [this.clusterId, this.identified] = [found, undefined];
      await this.hooks.gate?.admit({
        status,
        clusterId: found,
        label: this.target.label,
        address: this.addresses.get(channel),
        call: (name, request, ms) => this.callOn(channel, name, request, new Deadline(ms)),
      });
    }
    this.identified = channel;
    return { status, latencyMs };
  }

  /** Fails with an `EtcdError` when the member refuses, and with a `ConnectionError` otherwise. Never retries a change. */
  async call<Name extends keyof EtcdCalls>(
    name: Name,
    request: EtcdCalls[Name][0],
    timeoutMs: number,
  ): Promise<EtcdCalls[Name][1]> {
    const client = this.hooks.isPolled ? this.dedicatedConnection({ keepsLogin: this.channel?.isOpen }) : this;
    try {
      return await client.callHere(name, request, timeoutMs, name in ETCD3_CALLS);
    } finally {
      if (client !== this) client.close();
    }
  }

  /** Ask just after a call has shown that the login, if any, is current. */
  snapshot(signal: AbortSignal): AsyncGenerator<ISnapshotResponse> {
    return this.stream((channel) => channel.snapshot({ token: this.token, signal }));
  }

  /** For a dedicated connection. Closing that ends the watch. */
  watch(request: IWatchRequest): AsyncGenerator<IWatchResponse> {
    return this.stream(async (channel) => (await Etcd3Bridge.over(channel)).watch(request, this.token));
  }

  /** A watch without etcd3, which would cost each of a fleet's logs a socket and a client of its own. */
  watchRecords(request: IWatchRequest, signal: AbortSignal): AsyncGenerator<RecordsReply> {
    return this.stream((channel) => channel.watchRecords(request, { token: this.token, signal }));
  }

  /** What the member serves over HTTP. A metrics port has only /metrics. */
  async metrics(timeoutMs: number, path = '/metrics'): Promise<Buffer> {
    const deadline = new Deadline(timeoutMs);
    const channel = await this.identifiedChannel(timeoutMs);
    const port = (path === '/metrics' && this.target.metrics) || this.target;
    if (port === this.target && port.tls) return channel.metrics(deadline, path);
    const opener = port.tls ? withTls(port, this.secureContext()) : port;
    return withDeadline(timeoutMs, undefined, (signal) => readMetricsOf(this.memberId, opener, signal, path));
  }

  /**
   * The certificates in use, or an empty list without TLS. A recent handshake is reused, but only once: it would still
   * show a certificate that has been renewed since.
   */
  async certificates(): Promise<CertificateInUse[]> {
    if (!this.target.tls) return [];
    const { handshake } = this;
    this.handshake = undefined;
    if (handshake && this.channel?.isOpen && Date.now() - handshake.at < RECENT_HANDSHAKE_MS)
      return [...handshake.shown, ...ownCertificateOf(handshake.stream)];
    return withDeadline(CONNECT_TIMEOUT_MS, undefined, async (signal) => {
      const socket = await this.target.open(signal);
      try {
        const [serverName] = this.target.serverNames;
        const { stream, certificate } = await tlsHandshake(socket, this.secureContext(), serverName, signal);
        return [...chainOf(certificate), ...ownCertificateOf(stream)];
      } finally {
        socket.destroy();
      }
    });
  }

  /**
   * Another connection to the same member, for long work that must neither slow the polls nor end with one.
   * etcd grants no new login without quorum, so then it needs `keepsLogin`.
   */
  dedicatedConnection({ keepsLogin = false } = {}): MemberClient {
    const dedicated = new MemberClient(this.target, this.credentials, this.secureContext, { gate: this.hooks.gate });
    [dedicated.clusterId, dedicated.memberId, dedicated.searches] = [this.clusterId, this.memberId, true];
    if (keepsLogin) dedicated.inheritedToken = this.token;
    return dedicated;
  }

  /** Drops the connection. A silently broken connection would fail every later call too. */
  reset(): void {
    this.channel?.close();
  }

  /** The hub's own, in the order to try them. */
  get logins(): Login[] {
    const { username, password, formerLogins = [] } = this.credentials;
    return username && password ? [{ username, password }, ...formerLogins] : [];
  }

  /** Identifies each new connection, since another server may have taken the address. */
  async identifiedChannel(timeoutMs: number): Promise<Channel> {
    if (this.clusterId === undefined) return this.connect(timeoutMs);
    if (!this.identified?.isOpen) await this.identify(timeoutMs, this.clusterId);
    if (!this.identified) throw new ConnectionLost();
    return this.identified;
  }

  private async *stream<Reply>(
    open: (channel: Channel) => AsyncIterable<Reply> | Promise<AsyncIterable<Reply>>,
  ): AsyncGenerator<Reply> {
    try {
      const channel = await this.identifiedChannel(CONNECT_TIMEOUT_MS);
      // The client certificate's user may have been enough for earlier calls.
      if (this.credentials.username && !this.token) await this.logIn(channel, new Deadline(LOGIN_TIMEOUT_MS));
      // The reader's own errors must not pass through here, as they would with `yield*`.
      for await (const reply of await open(channel)) yield reply;
    } catch (error) {
      throw this.explain(error);
    }
  }

  private async callHere<Name extends keyof EtcdCalls>(
    name: Name,
    request: EtcdCalls[Name][0],
    timeoutMs: number,
    usesEtcd3: boolean,
  ): Promise<EtcdCalls[Name][1]> {
    const deadline = new Deadline(timeoutMs);
    const channel = await this.identifiedChannel(timeoutMs);
    return this.callOn(channel, name, request, deadline, usesEtcd3 ? await Etcd3Bridge.over(channel) : channel);
  }

  /** Every call that could change the cluster is sent from here. */
  private async callOn<Name extends keyof EtcdCalls>(
    channel: Channel,
    name: Name,
    request: EtcdCalls[Name][0],
    deadline: Deadline,
    sender: Pick<Etcd3Bridge, 'call'> = channel,
  ): Promise<EtcdCalls[Name][1]> {
    for (let isRetry = false; ; isRetry = true) {
      try {
        if (isRetry) await this.logIn(channel, deadline);
        if (changesCluster(name, request)) checkFence();
        return await sender.call(name, request, { token: this.token, deadline });
      } catch (error) {
        // Without a token, etcd takes the client certificate's name for the user, who may have fewer rights.
        const loginUntried = isDenied(error) && this.credentials.username && !this.token;
        if (isRetry || !(needsLogin(error) || loginUntried)) throw this.explain(error);
      }
    }
  }

  private explain(error: unknown): Error {
    return error instanceof EtcdError || error instanceof ImplausibleReply
      ? error
      : diagnose(error, this.stage, this.target.tls);
  }

  private async dial(signal: AbortSignal): Promise<Channel> {
    this.stage = 'opening';
    this.token = this.inheritedToken;
    const socket = await this.target.open(signal);
    const address = socket instanceof Socket && `${socket.remoteAddress} ${socket.remotePort}`;
    try {
      let stream: Duplex = socket;
      let certificate: PeerCertificate | undefined;
      if (this.target.tls) {
        this.stage = 'handshake';
        const secured = await tlsHandshake(socket, this.secureContext(), this.target.serverNames[0], signal);
        ({ stream, certificate } = secured);
        this.handshake = { at: Date.now(), stream: secured.stream, shown: chainOf(secured.certificate) };
      }
      this.stage = 'greeting';
      const channel = new Channel(stream, `${this.target.tls ? 'https' : 'http'}://etcd`);
      if (certificate) await this.verifyName(certificate, channel, signal);
      // Only a first reply proves that the server took our certificate, and that it speaks etcd's protocol.
      const greeting = await channel.call('Maintenance/Status', {}, { signal }).catch(ignoreRefusal);
      if (greeting) this.membersAnswering.set(channel, toHexId(greeting.header.member_id));
      signal.throwIfAborted();
      this.stage = 'established';
      channel.onLost = () => this.reportDrop();
      if (address) this.addresses.set(channel, address);
      this.channel = channel;
      this.connectedAt = Date.now();
      return channel;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }

  private reportDrop(): void {
    if (performance.now() - this.droppedAt < DROPS_IGNORED_MS) return;
    this.droppedAt = performance.now();
    this.hooks.onDropped?.();
  }

  private async verifyName(certificate: PeerCertificate, channel: Channel, signal: AbortSignal): Promise<void> {
    const { serverNames, trustAdvertisedName } = this.target;
    if (carriesName(certificate, serverNames)) return;
    const advertised = trustAdvertisedName ? await advertisedHosts(channel, signal) : [];
    if (!carriesName(certificate, advertised)) throw wrongName(certificate, [...advertised, ...serverNames]);
  }

  private async logIn(channel: Channel, deadline: Deadline): Promise<void> {
    if (this.logins.length === 0) {
      throw new ConnectionError(
        'login',
        'etcd requires a login. Put a username and password in a Secret, and name it in spec.auth.secretRef (for an import, spec.connection.secretRef)',
      );
    }
    this.token = await logIn(channel, this.logins, deadline);
  }
}

function needsLogin(error: unknown): boolean {
  return isEtcdError(error, LOGIN_MISSING) || (error instanceof EtcdError && error.grpcCode === GRPC_UNAUTHENTICATED);
}

function ignoreRefusal(error: unknown): undefined {
  if (error instanceof EtcdError) return undefined;
  throw error;
}

/** Asked without a login: no password goes to a server whose name is still unchecked. */
async function advertisedHosts(channel: Channel, signal: AbortSignal): Promise<string[]> {
  const list = await channel.call('Cluster/MemberList', {}, { signal }).catch(ignoreRefusal);
  const itself = list?.members.find(({ ID }) => ID === list.header.member_id);
  return (itself?.clientURLs ?? []).flatMap((url) => parseEndpoint(url)?.host ?? []);
}
