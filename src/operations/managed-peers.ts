import { Injectable } from '@nestjs/common';
import { ClusterRecord } from '../clusters/cluster.entity.js';
import { ProviderScopes } from '../clusters/provider-scopes.js';
import { EtcdSessions } from '../health/etcd-sessions.js';
import { blocked, HeldUp } from '../providers/hook-result.js';
import type { Peer } from '../providers/peer.js';
import { ProviderRegistry } from '../providers/provider-registry.js';
import type { ClusterScope, MemberHooks } from '../providers/provider.js';
import { PeerStore } from '../reconcile/membership/peer-store.js';
import { refuse } from '../support/errors.js';
import { quote, suggest } from '../support/words.js';

/** Finds a peer by its name or its member's ID. Throws a refusal if there is none. */
export function findPeer(peers: Peer[], given: string): Peer {
  const peer = peers.find(({ name, memberId }) => name === given || memberId === given);
  if (peer) return peer;
  const message = `There is no member ${quote(given)}. ${suggest(
    given,
    peers.map(({ name }) => name),
  )}`;
  throw refuse('Invalid', [{ path: 'member', message }]);
}

/** Gives operations the peers, hooks and scope of a cluster whose provider has member hooks. */
@Injectable()
export class ManagedPeers {
  constructor(
    readonly store: PeerStore,
    private readonly providers: ProviderRegistry,
    private readonly scopes: ProviderScopes,
    private readonly sessions: EtcdSessions,
  ) {}

  /** The peers that etcd still counts as members, or soon will. */
  async present(cluster: ClusterRecord): Promise<Peer[]> {
    return (await this.store.list(cluster)).filter(({ state }) => state !== 'Removed' && state !== 'Gone');
  }

  hooksOf({ provider }: ClusterRecord): MemberHooks {
    const { members } = this.providers.get(provider);
    if (!members) throw new Error(`The ${provider} provider has no member hooks`);
    return members;
  }

  /** With `spec`, the provider sees that spec instead of the cluster's own. */
  async scopeOf(
    cluster: ClusterRecord,
    signal: AbortSignal,
    { spec = cluster.spec, dryRun = false } = {},
  ): Promise<ClusterScope> {
    const connection = await this.sessions.contextOf(cluster);
    if (typeof connection === 'string') throw new HeldUp(blocked('ContextUnreachable', connection));
    // Hides a pending deletion, whose policy must not keep objects that an operation has made and must remove again.
    const record = Object.assign(new ClusterRecord(), cluster, { spec, deletionRequestedAt: null });
    return this.scopes.open(record, connection, { dryRun })(signal);
  }
}
