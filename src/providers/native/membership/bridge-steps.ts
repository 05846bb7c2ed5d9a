import { Reason } from '../../../api/reason.js';
import type { MemberClient } from '../../../clients/etcd/member-client.js';
import { moveLeader, setPeerUrls, type DeferralReason } from '../../../clients/etcd/membership.js';
import {
  blocked,
  done,
  firstRequeue,
  wait,
  type HookResult,
  type Requeue,
} from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { BridgeNetwork } from '../../../core/contract/placement.js';
import type { HookScope } from '../../../core/contract/scope.js';
import { findScope, isLost, placesOf, reachableScopesOf, requireScope } from '../../../core/contract/siblings.js';
import { messageOf } from '../../../lib/errors.js';
import { listOf } from '../../../lib/words.js';
import { memberOf, outsideUrlsOf, type BridgeHooks, type MemberScope } from '../../operator-kit/member-hooks.js';
import { describeTiming, isFastEnough } from './link-timing.js';
import { notePeer, stepped } from './peer-changes.js';
import { placementsInUse } from './placements.js';
import { noteSpread } from './spread-progress.js';
import type { BridgeStep, MembershipGoal } from './steps.js';

/** A call that fails is waited out, since a failed hook would count as a lack of room and undo a move. */
async function changeEtcd(
  scope: MemberScope,
  change: (leader: MemberClient) => Promise<DeferralReason>,
  reason: string,
  message: string,
): Promise<HookResult> {
  const deferral = await Promise.resolve()
    .then(() => change(scope.leader()))
    .catch(messageOf);
  if (deferral) return wait(Reason.EtcdNotReady, `etcd put off a change: ${deferral}`, 1000);
  await scope.emit({ type: 'Normal', reason, message });
  return stepped(reason, message);
}

/** Carries out the steps of an etcd that is in several contexts, for a live move or for `spec.spread`. */
export class BridgeStepRunner {
  constructor(
    private readonly hooks: BridgeHooks,
    private readonly lead: HookScope,
    private readonly peers: Peer[],
    private readonly goal: MembershipGoal,
  ) {}

  /** `observed` throws for a step that was planned without a look at etcd. */
  async take(step: BridgeStep, observed: () => MemberScope): Promise<HookResult> {
    const idOf = (peer: Peer): string => memberOf(peer, observed().observation.members)?.id ?? '';
    switch (step.action) {
      case 'TurnPlacement':
        return this.turn(step.placementId);
      case 'Land':
        return this.land(step.placementId);
      case 'ProveLinks':
        return this.proveLinks(step.placementIds);
      case 'AllowEviction':
        return this.allowEviction(step.placementId);
      case 'OpenBridge':
        return this.open(step.peer);
      case 'CloseBridge':
        return this.close(step.peer);
      case 'HandOver': {
        const message = `Moved the leadership to ${step.peer.name}`;
        return changeEtcd(observed(), (leader) => moveLeader(leader, idOf(step.peer)), 'LeaderMoved', message);
      }
      case 'Readdress': {
        const { peer, urls } = step;
        const unreachable = !urls.includes(peer.peerUrl) && (await this.checkReachable(observed(), peer));
        const message = `The other members now dial ${peer.name} at ${listOf(urls)}`;
        const change = (leader: MemberClient): Promise<DeferralReason> => setPeerUrls(leader, idOf(peer), urls);
        return unreachable || changeEtcd(observed(), change, 'MemberReaddressed', message);
      }
    }
  }

  /** Returns a requeue unless each placement can dial the peer. A member dials out, so it can look healthy while cut off. */
  async checkReachable({ observation }: MemberScope, peer: Peer): Promise<Requeue | undefined> {
    const [{ lead, goal, peers }, { clusterId = '', members }] = [this, observation];
    // A spread cluster goes on without a context that is away or cut off.
    const isServing = (id: string): boolean =>
      peers.some((one) => one.placementId === id && memberOf(one, members)?.healthy);
    const scopes = placementsInUse(lead, peers).flatMap((id) =>
      goal.move ? requireScope(lead, id) : (isServing(id) && findScope(lead, id)) || [],
    );
    const results: HookResult[] = [];
    // One after another, since they may have to issue the peer's certificate. All run, so that the probes start together.
    for (const scope of scopes) results.push(await this.hooks.checkReachable(scope, peer, clusterId));
    return firstRequeue(...results);
  }

  /** Removes the probes, and all else of the bridges once no peer has one. */
  async tidy(): Promise<HookResult> {
    const { hooks, lead } = this;
    const isBridged = this.peers.some(({ bridge, state }) => bridge && state !== 'Removed');
    const results = await Promise.all(
      reachableScopesOf(lead).map((scope) => (isBridged ? hooks.removeProbes(scope) : hooks.close(scope, false))),
    );
    const requeue = firstRequeue(...results);
    if (!requeue && !isBridged && lead.siblings.length === 0) lead.noteProgress({ spread: undefined });
    return requeue ?? done;
  }

  private get network(): BridgeNetwork {
    return (this.goal.move ?? this.goal.spread)?.network ?? { type: 'NodePort' };
  }

  private contextOf(placementId: string): string | undefined {
    return placesOf(this.lead).find(({ placement }) => placement.id === placementId)?.placement.spec.context;
  }

  private async turn(placementId: string): Promise<HookResult> {
    const context = this.contextOf(placementId);
    if (this.goal.move && isLost(this.lead, placementId)) {
      const cause = `Most voters still run in context ${context}, which has been removed, so no member can be changed`;
      return blocked(Reason.ContextUnreachable, `${cause}. Stop them there, and then run etcdhub recover-quorum`);
    }
    await this.lead.makeHome(placementId);
    return stepped('PlacementChanged', `The cluster's home is now context ${context}`);
  }

  private async land(placementId: string): Promise<HookResult> {
    const { hooks, lead, goal } = this;
    const left = isLost(lead, placementId) ? undefined : requireScope(lead, placementId);
    const requeue = firstRequeue(
      goal.move && (await hooks.close(lead, false)),
      left && (await hooks.close(left, true)),
    );
    if (requeue) return requeue;
    await lead.removePlacement(placementId);
    return stepped('Landed', `Nothing of the cluster is left in context ${this.contextOf(placementId)}`);
  }

  private async open(peer: Peer): Promise<HookResult> {
    const bridge = await this.hooks.open(
      requireScope(this.lead, peer.placementId),
      peer,
      this.network,
      !this.goal.move,
    );
    if ('outcome' in bridge) return bridge;
    const message = `${peer.name} can be dialled at ${listOf(outsideUrlsOf({ bridge }))}`;
    return notePeer(this.lead, peer, { bridge }, 'BridgeOpened', message);
  }

  /** A stored bridge gets its Service again, so the Service goes last. After a crash between the two, `tidy` removes it. */
  private async close(peer: Peer): Promise<HookResult> {
    const { hooks, lead } = this;
    const scope = peer.bridge?.isLasting && requireScope(lead, peer.placementId);
    const message = `${peer.name} needs no outside address any more`;
    const result = await notePeer(lead, peer, { bridge: null }, 'BridgeClosed', message);
    if (scope) await hooks.removeService(scope, peer);
    return result;
  }

  private async proveLinks(placementIds: string[]): Promise<HookResult> {
    const { hooks, lead } = this;
    const scopes = placementIds.map((id) => requireScope(lead, id));
    const newcomers = scopes.filter(({ placement }) =>
      this.peers.every(({ placementId }) => placementId !== placement.id),
    );
    const noRoom = firstRequeue(...(await Promise.all(newcomers.map((scope) => hooks.tryRoom(scope)))));
    if (noRoom) return noRoom;
    const roundTripMs = await hooks.measureLinks(scopes, this.network);
    if (typeof roundTripMs !== 'number') return roundTripMs;
    const timing = describeTiming(roundTripMs, [lead.cluster]);
    if (!isFastEnough(roundTripMs, [lead.cluster])) return blocked('LinkTooSlow', timing);
    noteSpread(lead, { linked: placementIds, roundTripMs });
    const message = `The contexts ${listOf(scopes.map(({ contextName }) => contextName))} reach each other. ${timing}`;
    await lead.emit({ type: 'Normal', reason: 'LinksProven', message });
    return stepped('LinksProven', message);
  }

  private async allowEviction(placementId: string | undefined): Promise<HookResult> {
    noteSpread(this.lead, { mayEvictIn: placementId });
    if (!placementId) return stepped('EvictionsClosed', 'No member may be evicted now');
    const message = `A node in context ${this.contextOf(placementId)} is being drained, and one member there may be evicted`;
    await this.lead.emit({ type: 'Normal', reason: 'EvictionAllowed', message });
    return stepped('EvictionAllowed', message);
  }
}
