import { Injectable } from '@nestjs/common';
import { refuse } from '../../lib/errors.js';
import { quote, suggest } from '../../lib/words.js';
import { ProviderScopeFactory, type ScopeOptions } from '../access/provider-scope-factory.js';
import type { Peer } from '../contract/peer.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { ClusterScope, MemberHooks } from '../contract/provider.js';
import { PeerStore } from '../engine/membership/peer.store.js';
import { ClusterRecord } from '../inventory/clusters/cluster.entity.js';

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
export class PeerAccess {
  constructor(
    readonly store: PeerStore,
    private readonly providers: ProviderRegistry,
    private readonly scopes: ProviderScopeFactory,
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
    options: Pick<ScopeOptions, 'spec' | 'dryRun'> = {},
  ): Promise<ClusterScope> {
    // The policy of a pending deletion must not keep objects that an operation has made and must remove again.
    return (await this.scopes.open(cluster, { ...options, keepVolumes: false })).at(signal);
  }
}
