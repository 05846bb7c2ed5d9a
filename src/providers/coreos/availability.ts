import type { UndatedCondition } from '../../api/conditions.js';
import { hasQuorum, type Observation } from '../../clients/etcd/survey.js';
import type { Pod } from '../../clients/kube/objects.js';
import type { OperatorCluster } from './translation.js';

const GRACE_PERIOD_MS = 5 * 60_000;
const NEVER_RECREATED = 'The hub never recreates it: that would destroy its data';

function judged(status: UndatedCondition['status'], reason: string, message: string): UndatedCondition {
  return { type: 'EtcdAvailable', status, reason, message };
}

const RUNNING = judged('True', 'EtcdRunning', 'Etcd cluster is running and available');
const SCALING_UP = judged('False', 'EtcdScalingUp', 'Etcd cluster is scaling up');

function failed(cause: string): UndatedCondition {
  return judged('False', 'EtcdFailed', `${cause}. ${NEVER_RECREATED}`);
}

/**
 * `EtcdAvailable` by HyperShift's rules, with two differences. The operator never withdraws `Available`, so only
 * proven quorum makes it True. And a failure is only reported. `pods` is needed only without quorum.
 */
export function judgeAvailability(
  live: OperatorCluster | undefined,
  observation: Observation,
  pods: Pod[],
  now: number,
): UndatedCondition {
  if (!live)
    return judged('False', 'EtcdClusterNotFound', "The hub has no resource of the operator's for this cluster");
  const { phase, reason, members, conditions = [] } = live.status ?? {};
  const isOld = (time: string | undefined): boolean => now - Date.parse(time ?? '') > GRACE_PERIOD_MS;
  const conditionOf = (wanted: string): (typeof conditions)[number] | undefined =>
    conditions.find(({ type, status }) => type === wanted && status === 'True');
  const size = Number(live.spec.size);
  const wasAvailable = conditionOf('Available') !== undefined;
  if (hasQuorum(observation)) return wasAvailable || observation.members.length >= size ? RUNNING : SCALING_UP;

  if (phase === 'Failed') return failed(`The operator has given up on the cluster${reason ? `: ${reason}` : ''}`);
  if (wasAvailable) {
    if (observation.health === 'Unknown' && pods.length > 0)
      return judged('Unknown', 'EtcdStatusUnknown', observation.message);
    // The operator adds each member as a voter, so growing from one costs the quorum until the second has started.
    const scaling = conditionOf('Scaling');
    if (scaling && !isOld(scaling.lastUpdateTime) && pods.length > 0) return SCALING_UP;
    return failed(
      `The operator still reports Available, but ${pods.length > 0 ? 'etcd has no quorum' : 'there is no pod'}`,
    );
  }
  const ready = members?.ready?.length ?? 0;
  if (ready === 0 && isOld(live.metadata.creationTimestamp))
    return failed('Etcd cluster failed to bootstrap within timeout');
  const terminated = pods.some(({ status }) => status?.containerStatuses?.some(({ state }) => state?.terminated));
  return size > 1 && ready <= 1 && terminated
    ? failed('Etcd has failed to achieve quorum after bootstrap')
    : SCALING_UP;
}
