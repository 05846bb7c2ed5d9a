import type { NodeSummary } from '../../../clients/kube/nodes.js';

/** etcd dials one of a member's URLs, and turns to the next when that fails. */
const LASTING_HOSTS = 3;

function isUsable({ isReady, isDraining }: NodeSummary): boolean {
  return isReady && !isDraining;
}

/** The nodes that can forward a port, beginning at `offset`, so that no one node carries every member. */
export function forwardingHosts(nodes: NodeSummary[], offset: number): string[] {
  const ready = nodes.filter(({ isReady, address }) => isReady && address);
  const usable = ready.some(isUsable) ? ready.filter(isUsable) : ready;
  return usable.map((_, index) => usable[(index + offset) % usable.length]?.address ?? '');
}

/** A member's hosts stay while their nodes are usable. New ones come from other zones first. */
export function lastingHosts(nodes: NodeSummary[], offset: number, current: string[]): string[] {
  const zones = new Map(nodes.map(({ address, zone }) => [address, zone]));
  const usable = forwardingHosts(nodes, offset);
  const hosts = current.filter((host) => usable.includes(host));
  while (hosts.length < Math.min(LASTING_HOSTS, usable.length)) {
    const free = usable.filter((host) => !hosts.includes(host));
    const isNewZone = (host: string): boolean => hosts.every((other) => zones.get(other) !== zones.get(host));
    hosts.push(free.find(isNewZone) ?? free[0] ?? '');
  }
  // A node that is down may come back, and is better than none.
  const resting = current.filter((host) => zones.has(host) && !hosts.includes(host));
  const chosen = [...hosts, ...resting].slice(0, LASTING_HOSTS);
  return [...current.filter((host) => chosen.includes(host)), ...chosen.filter((host) => !current.includes(host))];
}
