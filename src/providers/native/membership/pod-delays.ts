import { Reason } from '../../../api/reason.js';
import { NEW_NODE_WAIT_MS } from '../../../clients/kube/pods.js';
import { blocked, type Requeue } from '../../../core/contract/hook-result.js';
import type { HookScope } from '../../../core/contract/scope.js';
import { findScope } from '../../../core/contract/siblings.js';
import { sentence } from '../../../lib/words.js';
import type { MemberHooks } from '../../operator-kit/member-hooks.js';
import type { PeerView } from './steps.js';

export const POD_REFUSED = 'PodRefused';

/** Adds what Kubernetes says of a pod that is not running, and the time that a cloud needs to add a node for it. */
export async function explainedRequeue(
  hooks: MemberHooks,
  home: HookScope,
  requeue: Requeue,
  peer: PeerView,
): Promise<Requeue> {
  const scope = findScope(home, peer.placementId);
  if (!scope || peer.pod?.running) return requeue;
  const { cause, isRefused } = (await hooks.explainDelay?.(scope, peer)) ?? {};
  if (isRefused) {
    // A move decides on its own reason.
    const reason = requeue.reason === Reason.NoRoom ? requeue.reason : POD_REFUSED;
    const message = `Kubernetes refuses the pod of ${peer.name} in context ${peer.context}: ${cause}`;
    return { ...blocked(reason, message), retryInMs: requeue.retryInMs };
  }
  const message =
    cause && !requeue.message.includes(cause)
      ? `${sentence(requeue.message)} Kubernetes says: ${cause}`
      : requeue.message;
  return { ...requeue, message, patienceMs: peer.pod?.unscheduled ? NEW_NODE_WAIT_MS : undefined };
}
