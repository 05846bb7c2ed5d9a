import { quorumOf } from '../../etcd/quorum.js';
import { parseEndpoint } from '../../resources/address.js';
import { nameOf, type MemberStatus } from '../../resources/cluster-status.js';
import { listOf } from '../../support/words.js';
import { idsOf, ok, type Inspection, type Verdict } from '../inspection.js';

const CALM_ROUNDS = 10;

/** The place whose loss would cost the quorum, if there is one. `places` has one entry for each voter. */
export function crowdedPlace(places: (string | undefined)[]): string | undefined {
  const elsewhere = (place: string): number => places.filter((other) => other !== place).length;
  return places.find((place) => place !== undefined && elsewhere(place) < quorumOf(places.length));
}

function crowding(
  voters: MemberStatus[],
  places: (string | undefined)[],
  kind: string,
  remedy: string,
): Verdict | undefined {
  const place = crowdedPlace(places);
  const there = voters.filter((_, index) => places[index] === place);
  // Of two voters, either is needed. That is the size's fault.
  if (!place || there.length < 2) return undefined;
  const message = `Losing the ${kind} ${place} would cost the quorum: it holds ${listOf(there.map(nameOf))}.`;
  return { severity: 'warning', message, remedy, members: idsOf(there) };
}

export const placement: Inspection = {
  cost: 'light',
  intervalMs: ({ previous, roundMs }) => (previous?.severity === 'ok' ? CALM_ROUNDS : 1) * roundMs,
  async inspect(scene) {
    const voters = scene.members.filter(({ role }) => role !== 'Learner');
    if (voters.length === 1) return ok('A single member cannot be spread.');
    if (scene.cluster.spec.connection?.endpoints) {
      const hosts = voters.map(({ peerURLs: [url = ''] }) => parseEndpoint(url)?.host);
      const remedy = 'Move members to other machines, one at a time.';
      return (
        crowding(voters, hosts, 'host', remedy) ??
        ok('By their peer addresses, no host holds a majority. Zones cannot be seen from outside.')
      );
    }
    const nodes = voters.map((voter) => scene.clientOf(voter)?.target.node);
    const spread = (over: string): string =>
      `Give the context more ${over}, and require the spread in the pods' anti-affinity. A member whose volume cannot move must be replaced.`;
    const onOneNode = crowding(voters, nodes, 'node', spread('nodes'));
    // A member that is down says nothing of where it is.
    if (onOneNode || nodes.length === 0 || nodes.includes(undefined)) return onOneNode;
    const zones = await Promise.all(nodes.map((node = '') => scene.zoneOf(node)));
    const unseen = 'No node holds a majority. Not every node has a zone label that the hub may read.';
    return (
      crowding(voters, zones, 'zone', spread('zones')) ??
      ok(zones.includes(undefined) ? unseen : 'No node or zone holds a majority.')
    );
  },
};
