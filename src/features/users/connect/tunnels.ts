import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { createWebSocketStream, type WebSocket } from 'ws';
import { qualifiedName, type ObjectName } from '../../../api/metadata.js';
import { CallRelay } from '../../../clients/etcd/call-relay.js';
import { CONNECT_TIMEOUT_MS, type MemberClient } from '../../../clients/etcd/member-client.js';
import { EtcdSessionPool } from '../../../core/access/etcd-session-pool.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { invalid, messageOf, Overload, Refusal } from '../../../lib/errors.js';
import { withoutLease } from '../../../lib/fence.js';
import { sentence } from '../../../lib/words.js';
import { Authenticator, type AuthRequest } from '../../../platform/auth/authenticator.js';
import { ChangeFeed } from '../../../platform/database/change-feed.js';
import { UserKeyring } from '../user-keyring.js';
import { isOnlyWatched } from '../user-rules.js';
import type { UserRecord } from '../user.entity.js';
import { UserStore } from '../user.store.js';
import { notReady } from '../users.service.js';
import { refusalOfCall } from './call-rules.js';

const TUNNELS_PER_NAMESPACE = 32;
const RECHECK_MS = 5000;

export interface TunnelRequest {
  cluster: ObjectName;
  user?: string;
  /** Checked again for as long as the tunnel is open. */
  credentials: Pick<AuthRequest, 'ip' | 'headers'>;
  accept(): Promise<WebSocket | undefined>;
}

interface Tunnel {
  request: TunnelRequest;
  /** Differs once the user has been edited, rotated or deleted. */
  userState?: string;
  member?: MemberClient;
  socket?: WebSocket;
}

function stateOf(user: UserRecord | null): string {
  return [user?.uid, user?.generation, user?.account?.since].join(' ');
}

/** Relays clients' calls to a member, over the hub's own way there. No key or password leaves the hub. */
@Injectable()
export class Tunnels implements OnModuleDestroy {
  private readonly open = new Set<Tunnel>();

  constructor(
    changes: ChangeFeed,
    private readonly clusters: ClusterStore,
    private readonly users: UserStore,
    private readonly keyring: UserKeyring,
    private readonly sessions: EtcdSessionPool,
    private readonly authenticator: Authenticator,
  ) {
    changes.subscribe(async (change) => {
      if (change.topic === 'user')
        await Promise.all(
          [...this.open].filter(({ request }) => request.user === change.name).map((tunnel) => this.recheck(tunnel)),
        );
    });
  }

  onModuleDestroy(): void {
    for (const tunnel of this.open) this.close(tunnel);
  }

  /** Throws a refusal, or accepts the WebSocket once a member can be reached. */
  async connect(request: TunnelRequest): Promise<void> {
    const { namespace } = request.cluster;
    if ([...this.open].filter((one) => one.request.cluster.namespace === namespace).length >= TUNNELS_PER_NAMESPACE)
      throw new Overload(`${TUNNELS_PER_NAMESPACE} connections to this namespace's clusters are open. Close one.`, 5);
    const tunnel: Tunnel = { request };
    this.open.add(tunnel);
    try {
      const relay = await this.openRelay(tunnel);
      const socket = (tunnel.socket = await request.accept());
      if (!socket || !this.open.has(tunnel)) return this.close(tunnel);
      socket.on('close', () => this.close(tunnel));
      relay.serve(createWebSocketStream(socket).on('error', () => this.close(tunnel)));
    } catch (error) {
      this.close(tunnel);
      throw error;
    }
  }

  /** The pings also keep a load balancer from cutting a quiet watch. */
  @Interval('check tunnels', RECHECK_MS)
  checkAll(): void {
    for (const tunnel of this.open) {
      tunnel.socket?.ping();
      void this.recheck(tunnel);
    }
  }

  private async openRelay(tunnel: Tunnel): Promise<CallRelay> {
    const cluster = await this.clusters.require(tunnel.request.cluster);
    const user = tunnel.request.user ? await this.userOf(cluster, tunnel.request.user) : undefined;
    const { password = '' } = user ? this.keyring.open(user) : {};
    const { members, message } = await this.sessions.recentObservation(cluster);
    const voters = members.filter(({ role, revision }) => role !== 'Learner' && revision);
    const best = voters.find(({ role }) => role === 'Leader') ?? voters[0];
    const unreachable = (cause: string): Refusal =>
      new Refusal('EtcdUnreachable', `Cannot connect to ${qualifiedName(cluster)}. ${sentence(cause)}`);
    const member = (tunnel.member = best && this.sessions.memberClient(cluster.uid, best.id)?.dedicatedConnection());
    if (!member) throw unreachable(message);
    try {
      const channel = await member.identifiedChannel(CONNECT_TIMEOUT_MS);
      void channel.closed.then(() => this.close(tunnel));
      const logins = user?.account ? [{ username: user.account.username, password }] : member.logins;
      const relay = new CallRelay(channel, {
        logins,
        refusalOf: (call, hasToken) => refusalOfCall(call, user?.spec, hasToken),
      });
      await relay.logIn();
      tunnel.userState = user && stateOf(user);
      return relay;
    } catch (error) {
      throw unreachable(messageOf(error));
    }
  }

  private async userOf(cluster: ClusterRecord, name: string): Promise<UserRecord> {
    const user = await this.users.require({ namespace: cluster.namespace, name });
    if (user.cluster !== cluster.name)
      throw invalid('user', `Is a user of ${user.cluster}. Name one of ${cluster.name}.`);
    if (
      user.deletionRequestedAt ||
      user.account?.password !== 'Set' ||
      user.account.isDoubted ||
      isOnlyWatched(cluster)
    )
      throw notReady(user);
    return user;
  }

  /** A tunnel ends with its token and its user, and whenever the hub cannot tell. */
  private async recheck(tunnel: Tunnel): Promise<void> {
    const { cluster, user, credentials } = tunnel.request;
    const isAllowed = async (): Promise<boolean> => {
      const caller = await this.authenticator.authenticate(credentials);
      const [found] = await this.clusters.keys(cluster);
      const isSameUser =
        !user || stateOf(await this.users.findNamed({ namespace: cluster.namespace, name: user })) === tunnel.userState;
      return caller.may('keys', cluster.namespace) && found !== undefined && isSameUser;
    };
    if (tunnel.socket && !(await withoutLease(isAllowed).catch(() => false))) this.close(tunnel);
  }

  private close(tunnel: Tunnel): void {
    this.open.delete(tunnel);
    tunnel.socket?.terminate();
    tunnel.member?.close();
  }
}
