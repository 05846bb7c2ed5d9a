import type { HookResult } from '../../core/contract/hook-result.js';

const STALLS = ['NoQuorum', 'MemberNotReady', 'EtcdNotReady', 'PeerUnreachable', 'ContextUnreachable', 'NoRoom'];

/** For a move that cannot be cancelled. A lasting stall ends the operation to allow a repair. The engine goes on. */
export function blockedIfStalled(progress: HookResult): HookResult {
  return progress.outcome === 'wait' && STALLS.includes(progress.reason)
    ? { ...progress, outcome: 'blocked' }
    : progress;
}
