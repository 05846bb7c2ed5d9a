import { Reason } from '../../../api/reason.js';
import type { MemberClient } from '../../../clients/etcd/member-client.js';
import { moveLeader, setPeerUrl, type DeferralReason } from '../../../clients/etcd/membership.js';
import type { Observation } from '../../../clients/etcd/survey.js';
import { wait, type HookResult } from '../../contract/hook-result.js';
import { memberOf, type Peer } from '../../contract/peer.js';
import type { ContextCrossing } from '../context-crossing.js';
import type { MoveStep } from './steps.js';

/** What a step of a live move needs in order to run. */
export interface MoveStepContext {
  crossing: ContextCrossing;
  peers: Peer[];
  observation: Observation;
  leader(): MemberClient;
  note(peer: Peer, changes: Partial<Peer>, reason: string, message: string): Promise<HookResult>;
}

async function changeEtcd(
  { crossing }: MoveStepContext,
  change: Promise<DeferralReason>,
  reason: string,
  message: string,
): Promise<HookResult> {
  const deferral = await change;
  if (deferral) return wait(Reason.EtcdNotReady, `etcd put off a change: ${deferral}`, 1000);
  await crossing.parts.here.run('event', (scope) => scope.emit({ type: 'Normal', reason, message }));
  return wait(reason, message, 0);
}

export async function takeMoveStep(step: MoveStep, stepContext: MoveStepContext): Promise<HookResult> {
  const { crossing, peers, observation } = stepContext;
  const { record, other, bridging, placements } = crossing.parts;
  const idOf = (peer: Peer): string => memberOf(peer, observation.members)?.id ?? '';
  switch (step.action) {
    case 'TurnPlacement':
      await placements.swapBridged(record, other);
      return wait('PlacementChanged', `Most voters are now in context ${record.context}`, 0);
    case 'Land': {
      const result = await crossing.finish();
      return result.outcome === 'done' ? wait('Landed', `Every member is in context ${record.context}`, 0) : result;
    }
    case 'OpenBridge': {
      const { peer } = step;
      const bridge = await crossing
        .runnerIn(peer.context)
        .run('open', (scope) => bridging.open(scope, peer, other.aim.network));
      if ('outcome' in bridge) return bridge;
      return stepContext.note(peer, { bridge }, 'BridgeOpened', `${peer.name} can be dialled at ${bridge.url}`);
    }
    case 'CloseBridge':
      return stepContext.note(
        step.peer,
        { bridge: null },
        'BridgeClosed',
        `${step.peer.name} needs no outside address any more`,
      );
    case 'HandOver': {
      const message = `Moved the leadership to ${step.peer.name}`;
      return changeEtcd(stepContext, moveLeader(stepContext.leader(), idOf(step.peer)), 'LeaderMoved', message);
    }
    case 'Readdress': {
      const { peer, url } = step;
      const proof =
        url === peer.peerUrl ? undefined : await crossing.checkReachable(peer, peers, observation.clusterId);
      if (proof && proof.outcome !== 'done') return proof;
      const message = `The other members now dial ${peer.name} at ${url}`;
      return changeEtcd(stepContext, setPeerUrl(stepContext.leader(), idOf(peer), url), 'MemberReaddressed', message);
    }
  }
}
