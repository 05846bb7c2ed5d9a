import { Reason } from '../../../api/reason.js';
import type { MemberClient } from '../../../clients/etcd/member-client.js';
import { moveLeader, setPeerUrl, type DeferralReason } from '../../../clients/etcd/membership.js';
import { blocked, firstRequeue, wait, type HookResult, type Requeue } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import { messageOf } from '../../../lib/errors.js';
import { memberOf, type MemberHooks, type MemberScope } from '../../operator-kit/member-hooks.js';
import { notePeer, stepped } from './peer-changes.js';
import { placementsInUse, requireScope } from './placement-scopes.js';
import type { MoveStep } from './steps.js';

/** Returns a requeue unless each placement can dial the peer. A member dials out, so it can look healthy while cut off. */
export async function checkReachable(
  { bridge }: MemberHooks,
  home: MemberScope,
  peer: Peer,
  peers: Peer[],
): Promise<Requeue | undefined> {
  const { clusterId = '' } = home.observation;
  for (const id of placementsInUse(home, peers)) {
    const requeue = firstRequeue(await bridge?.checkReachable(requireScope(home, id), peer, clusterId));
    if (requeue) return requeue;
  }
  return undefined;
}

/** A call that fails is waited out, since a failed hook would count as a lack of room and undo the move. */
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

export async function takeMoveStep(
  step: MoveStep,
  hooks: MemberHooks,
  home: MemberScope,
  peers: Peer[],
): Promise<HookResult> {
  const [{ crossing, observation }, { bridge }] = [home, hooks];
  if (!crossing || !bridge) throw new Error(`${step.action} was planned outside a move`);
  const { id, spec, lost } = crossing.placement;
  const idOf = (peer: Peer): string => memberOf(peer, observation.members)?.id ?? '';
  switch (step.action) {
    case 'TurnPlacement':
      if (lost) {
        const cause = `Most voters still run in context ${spec.context}, which has been removed, so no member can be changed`;
        return blocked(Reason.ContextUnreachable, `${cause}. Stop them there, and then run etcdhub recover-quorum`);
      }
      await crossing.makeHome();
      return stepped('PlacementChanged', `Most voters are now in context ${spec.context}`);
    case 'Land': {
      const left = lost ? undefined : requireScope(home, id);
      const requeue = firstRequeue(await bridge.close(home, false), left && (await bridge.close(left, true)));
      if (!requeue) await crossing.remove();
      return requeue ?? stepped('Landed', `Every member is in context ${home.contextName}`);
    }
    case 'OpenBridge': {
      const { peer } = step;
      const opened = await bridge.open(requireScope(home, peer.placementId), peer, crossing.aim.network);
      if ('outcome' in opened) return opened;
      return notePeer(home, peer, { bridge: opened }, 'BridgeOpened', `${peer.name} can be dialled at ${opened.url}`);
    }
    case 'CloseBridge': {
      const message = `${step.peer.name} needs no outside address any more`;
      return notePeer(home, step.peer, { bridge: null }, 'BridgeClosed', message);
    }
    case 'HandOver': {
      const message = `Moved the leadership to ${step.peer.name}`;
      return changeEtcd(home, (leader) => moveLeader(leader, idOf(step.peer)), 'LeaderMoved', message);
    }
    case 'Readdress': {
      const { peer, url } = step;
      const unreachable = url !== peer.peerUrl && (await checkReachable(hooks, home, peer, peers));
      const message = `The other members now dial ${peer.name} at ${url}`;
      return (
        unreachable || changeEtcd(home, (leader) => setPeerUrl(leader, idOf(peer), url), 'MemberReaddressed', message)
      );
    }
  }
}
