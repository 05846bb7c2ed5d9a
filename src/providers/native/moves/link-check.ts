import { Reason } from '../../../api/reason.js';
import { wait, type Requeue } from '../../../core/contract/hook-result.js';
import type { BridgeNetwork } from '../../../core/contract/placement.js';
import type { Declaration, HookScope } from '../../../core/contract/scope.js';
import { formatAddress, type Address } from '../../../lib/address.js';
import { Failure, messageOf } from '../../../lib/errors.js';
import { describeTiming, isFastEnough } from '../membership/link-timing.js';
import { openProbe, roundTrip } from './probe.js';

/** Describes a link that is fast enough for raft in each placement. Throws a `Failure` for one that is not. */
export function judgeLink(roundTripMs: number, placed: Declaration[]): string {
  const timing = describeTiming(roundTripMs, placed);
  if (isFastEnough(roundTripMs, placed)) return `Each context reaches the other. ${timing}`;
  throw new Failure('LinkTooSlow', `${timing}, or use the mode Snapshot.`);
}

async function slowestFrom(scope: HookScope, addresses: Map<string, Address>): Promise<number | Requeue> {
  let slowestMs = 0;
  for (const [context, address] of addresses) {
    try {
      slowestMs = Math.max(slowestMs, await roundTrip(scope, context, address));
    } catch (error) {
      scope.signal.throwIfAborted();
      const way = `From context ${scope.contextName}, ${formatAddress(address)} does not lead to context ${context}`;
      return wait(Reason.Unreachable, `${way}: ${messageOf(error)}`);
    }
  }
  return slowestMs;
}

/** Resolves to the slowest round trip. Each side also dials itself, since its members will use their outside addresses. */
export async function measureLinks(scopes: HookScope[], network: BridgeNetwork): Promise<number | Requeue> {
  const probes = await Promise.all(scopes.map(async (to) => [to.contextName, await openProbe(to, network)] as const));
  const addresses = new Map<string, Address>();
  for (const [context, probe] of probes) {
    if ('outcome' in probe) return probe;
    addresses.set(context, probe);
  }
  const results = await Promise.all(scopes.map((scope) => slowestFrom(scope, addresses)));
  return results.find((one) => typeof one !== 'number') ?? Math.max(...(results as number[]));
}

export async function checkLink(scopes: HookScope[], network: BridgeNetwork): Promise<string | Requeue> {
  const measured = await measureLinks(scopes, network);
  const placed = scopes.map(({ cluster }) => cluster);
  return typeof measured === 'number' ? judgeLink(measured, placed) : measured;
}
