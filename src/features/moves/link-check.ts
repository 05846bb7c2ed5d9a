import { wait, type Requeue } from '../../core/contract/hook-result.js';
import type { BridgingHooks } from '../../core/contract/move.js';
import type { BridgeNetwork } from '../../core/contract/peer.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { doneWith, type StepContext, type StepResult } from '../../core/operations/procedure.js';
import { formatAddress, type Address } from '../../lib/address.js';
import { Failure, messageOf } from '../../lib/errors.js';

/** etcd's guidance is an election timeout of at least ten round trips. */
const ROUND_TRIPS_PER_ELECTION = 10;
/** A Service takes a moment to forward, and a load balancer minutes. */
const TRIES: Record<BridgeNetwork['type'], number> = { NodePort: 4, ClusterIP: 4, LoadBalancer: 40 };

export interface Link {
  bridging: BridgingHooks;
  network: BridgeNetwork;
  helperImage: string;
  scopes: ClusterScope[];
}

/** Each side also dials itself, since its own members will use their outside addresses. */
async function slowestRoundTrip(
  ctx: StepContext,
  { bridging, network, scopes }: Link,
  addresses: Map<string, Address>,
): Promise<number | Requeue> {
  let slowest = 0;
  for (const scope of scopes) {
    for (const [context, address] of addresses) {
      try {
        slowest = Math.max(slowest, await bridging.roundTrip(scope, context, address));
      } catch (error) {
        ctx.signal.throwIfAborted();
        const fault = `From context ${scope.contextName}, ${formatAddress(address)} does not lead to context ${context}: ${messageOf(error)}`;
        const tries = Number(ctx.step.memo.tries ?? 0) + 1;
        await ctx.remember({ tries });
        if (tries < TRIES[network.type]) return wait('Unreachable', fault);
        throw new Failure(
          'Unreachable',
          `${fault}. Open that way, choose another network than ${network.type}, or use the mode Snapshot.`,
        );
      }
    }
  }
  return slowest;
}

/** Proves that pods in the two contexts reach each other, and soon enough for raft. Throws a `Failure` if not. */
export async function checkLink(ctx: StepContext, link: Link): Promise<StepResult> {
  const { bridging, network, helperImage, scopes } = link;
  const probes = await Promise.all(scopes.map((scope) => bridging.openProbe(scope, network, helperImage)));
  const addresses = new Map<string, Address>();
  for (const [index, probe] of probes.entries()) {
    if ('outcome' in probe) return probe;
    addresses.set(scopes[index]?.contextName ?? '', probe);
  }
  const roundTripMs = await slowestRoundTrip(ctx, link, addresses);
  if (typeof roundTripMs !== 'number') return roundTripMs;
  const electionMs = Math.min(...scopes.map((scope) => bridging.electionTimeout(scope)));
  const found = `A round trip takes ${roundTripMs < 5 ? 'under 5' : `about ${roundTripMs}`} ms, and the election timeout is ${electionMs} ms`;
  const neededMs = ROUND_TRIPS_PER_ELECTION * roundTripMs;
  if (electionMs >= neededMs) return doneWith(`Each context reaches the other. ${found}`);
  const flags = `--election-timeout=${neededMs} and --heartbeat-interval=${roundTripMs}`;
  throw new Failure(
    'LinkTooSlow',
    `${found}, which is less than ten of them. First add ${flags} to spec.args, or use the mode Snapshot.`,
  );
}
