import type { Declaration } from '../../../core/contract/scope.js';
import { environmentOf, managedSpecOf } from '../../operator-kit/managed-spec.js';

/** etcd's guidance is an election timeout of at least ten round trips. */
const ROUND_TRIPS_PER_ELECTION = 10;
const DEFAULT_ELECTION_TIMEOUT_MS = 1000;

/** The shortest of those that the members have in each placement. */
function electionTimeoutOf(placed: Declaration[]): number {
  const given = placed.map((cluster) =>
    environmentOf(managedSpecOf(cluster)).find(({ name }) => name === 'ETCD_ELECTION_TIMEOUT'),
  );
  return Math.min(...given.map((one) => Number(one?.value) || DEFAULT_ELECTION_TIMEOUT_MS));
}

export function isFastEnough(roundTripMs: number, placed: Declaration[]): boolean {
  return electionTimeoutOf(placed) >= ROUND_TRIPS_PER_ELECTION * roundTripMs;
}

/** If the link is too slow, this also names the flags that would do. */
export function describeTiming(roundTripMs: number, placed: Declaration[]): string {
  const found = `A round trip takes ${roundTripMs < 5 ? 'under 5' : `about ${roundTripMs}`} ms, and the election timeout is ${electionTimeoutOf(placed)} ms`;
  const flags = `--election-timeout=${ROUND_TRIPS_PER_ELECTION * roundTripMs} and --heartbeat-interval=${roundTripMs}`;
  return isFastEnough(roundTripMs, placed)
    ? found
    : `${found}, which is less than ten of them. First add ${flags} to spec.args`;
}
