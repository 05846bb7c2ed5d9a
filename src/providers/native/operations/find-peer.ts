import type { Peer } from '../../../core/contract/peer.js';
import { invalid } from '../../../lib/errors.js';
import { quote, suggest } from '../../../lib/words.js';

/** Finds a peer by its name or its member's ID. Throws a refusal if there is none. */
export function findPeer(peers: Peer[], given: string): Peer {
  const peer = peers.find(({ name, memberId }) => name === given || memberId === given);
  if (peer) return peer;
  const message = `There is no member ${quote(given)}. ${suggest(
    given,
    peers.map(({ name }) => name),
  )}`;
  throw invalid('member', message);
}
