import { isVoter, type PeerView, type PeerWithMember, type Step } from './steps.js';

/** Gives a voter the peer URLs that `urlsOf` wants for it, if it wants any. */
export function planReaddress(pairs: PeerWithMember[], urlsOf: (peer: PeerView) => string[]): Step | undefined {
  for (const { peer, member } of pairs.filter(isVoter)) {
    const urls = urlsOf(peer);
    if (urls.length > 0 && urls.toSorted().join() !== member?.peerURLs.toSorted().join())
      return { action: 'Readdress', peer, urls };
  }
  return undefined;
}
