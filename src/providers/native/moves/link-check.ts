import { Reason } from '../../../api/reason.js';
import { wait, type Requeue } from '../../../core/contract/hook-result.js';
import type { BridgeNetwork } from '../../../core/contract/placement.js';
import type { Declaration, HookScope } from '../../../core/contract/scope.js';
import { formatAddress, type Address } from '../../../lib/address.js';
import { Failure, messageOf } from '../../../lib/errors.js';
import { environmentOf, managedSpecOf } from '../../operator-kit/managed-spec.js';
import { openProbe, roundTrip } from './probe.js';

/** etcd's guidance is an election timeout of at least ten round trips. */
const ROUND_TRIPS_PER_ELECTION = 10;
const DEFAULT_ELECTION_TIMEOUT_MS = 1000;

function electionTimeoutOf(cluster: Declaration): number {
  const given = environmentOf(managedSpecOf(cluster)).find(({ name }) => name === 'ETCD_ELECTION_TIMEOUT');
  return Number(given?.value) || DEFAULT_ELECTION_TIMEOUT_MS;
}

/** Describes a link that is fast enough for raft in each placement. Throws a `Failure` for one that is not. */
export function judgeLink(roundTripsMs: number[], placed: Declaration[]): string {
  const [roundTripMs, electionMs] = [Math.max(...roundTripsMs), Math.min(...placed.map(electionTimeoutOf))];
  const found = `A round trip takes ${roundTripMs < 5 ? 'under 5' : `about ${roundTripMs}`} ms, and the election timeout is ${electionMs} ms`;
  const neededMs = ROUND_TRIPS_PER_ELECTION * roundTripMs;
  if (electionMs >= neededMs) return `Each context reaches the other. ${found}`;
  const flags = `--election-timeout=${neededMs} and --heartbeat-interval=${roundTripMs}`;
  throw new Failure(
    'LinkTooSlow',
    `${found}, which is less than ten of them. First add ${flags} to spec.args, or use the mode Snapshot.`,
  );
}

/** Each side also dials itself, since its own members will use their outside addresses. */
export async function checkLink(scopes: HookScope[], network: BridgeNetwork): Promise<string | Requeue> {
  const probes = await Promise.all(scopes.map(async (to) => [to.contextName, await openProbe(to, network)] as const));
  const addresses = new Map<string, Address>();
  for (const [context, probe] of probes) {
    if ('outcome' in probe) return probe;
    addresses.set(context, probe);
  }
  const roundTripsMs: number[] = [];
  for (const scope of scopes) {
    for (const [context, address] of addresses) {
      try {
        roundTripsMs.push(await roundTrip(scope, context, address));
      } catch (error) {
        scope.signal.throwIfAborted();
        const way = `From context ${scope.contextName}, ${formatAddress(address)} does not lead to context ${context}`;
        return wait(Reason.Unreachable, `${way}: ${messageOf(error)}`);
      }
    }
  }
  return judgeLink(
    roundTripsMs,
    scopes.map(({ cluster }) => cluster),
  );
}
