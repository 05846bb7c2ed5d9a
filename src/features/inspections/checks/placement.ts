import { memberNameOf, type MemberStatus } from '../../../api/cluster-status.js';
import { quorumOf, votersAmong } from '../../../clients/etcd/quorum.js';
import { parseEndpoint } from '../../../lib/address.js';
import { listOf } from '../../../lib/words.js';
import { idsOf, ok, type Inspection, type InspectionResult } from '../inspection.js';

const ROUNDS_WHILE_OK = 10;

/** The host, node or zone whose loss would cost the quorum, if any. `places` has one entry for each voter. */
export function crowdedPlace(places: (string | undefined)[]): string | undefined {
  const elsewhere = (place: string): number => places.filter((other) => other !== place).length;
  return places.find((place) => place !== undefined && elsewhere(place) < quorumOf(places.length));
}

function colocationVerdict(
  voters: MemberStatus[],
  places: (string | undefined)[],
  kind: string,
  remedy: string,
): InspectionResult | undefined {
  const place = crowdedPlace(places);
  const colocated = voters.filter((_, index) => places[index] === place);
  // With two voters, losing either costs the quorum. The `size` inspection reports that.
  if (!place || colocated.length < 2) return undefined;
  const message = `Losing the ${kind} ${place} would cost the quorum: it holds ${listOf(colocated.map(memberNameOf))}.`;
  return { severity: 'warning', message, remedy, members: idsOf(colocated) };
}

export const placement: Inspection = {
  cost: 'light',
  // Nodes and zones are those of one context. The inspection spread covers the others.
  appliesTo: ({ spreadPlacements }) => spreadPlacements.length === 0,
  intervalMs: ({ previous, roundMs }) => (previous?.severity === 'ok' ? ROUNDS_WHILE_OK : 1) * roundMs,
  async inspect(check) {
    const voters = votersAmong(check.members);
    if (voters.length === 1) return ok('A single member cannot be spread.');
    if (check.cluster.spec.connection?.endpoints) {
      const hosts = voters.map(({ peerURLs: [url = ''] }) => parseEndpoint(url)?.host);
      const remedy = 'Move members to other machines, one at a time.';
      return (
        colocationVerdict(voters, hosts, 'host', remedy) ??
        ok('By their peer addresses, no host holds a majority. Zones cannot be seen from outside.')
      );
    }
    const nodes = voters.map((voter) => check.clientOf(voter)?.target.node);
    const spread = (over: string): string =>
      `Give the context more ${over}, and require the spread in the pods' anti-affinity. A member whose volume cannot move must be replaced.`;
    const onOneNode = colocationVerdict(voters, nodes, 'node', spread('nodes'));
    // The node of a member that is down is unknown.
    if (onOneNode || nodes.length === 0 || nodes.includes(undefined)) return onOneNode;
    const zones = await Promise.all(nodes.map((node = '') => check.zoneOf(node)));
    const zonesUnknown = 'No node holds a majority. Not every node has a zone label that the hub may read.';
    return (
      colocationVerdict(voters, zones, 'zone', spread('zones')) ??
      ok(zones.includes(undefined) ? zonesUnknown : 'No node or zone holds a majority.')
    );
  },
};
