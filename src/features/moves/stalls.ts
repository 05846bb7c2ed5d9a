import { isOneOf, Reason } from '../../api/reason.js';
import type { HookResult } from '../../core/contract/hook-result.js';

const STALLS = [
  Reason.NoQuorum,
  Reason.MemberNotReady,
  Reason.EtcdNotReady,
  Reason.PeerUnreachable,
  Reason.ContextUnreachable,
  Reason.NoRoom,
];

/** For a move that cannot be cancelled. A lasting stall ends the operation to allow a repair. The move goes on. */
export function blockedIfStalled(progress: HookResult): HookResult {
  return progress.outcome === 'wait' && isOneOf(progress.reason, STALLS)
    ? { ...progress, outcome: 'blocked' }
    : progress;
}
