import { BlockList } from 'node:net';

/** The name and the /16 of one sandbox. The name is that of its host interface, cgroup and lock file. */
export interface Slot {
  name: string;
  range: string;
  prefix: string;
}

export interface NodeAddresses {
  node: string;
  podRange: string;
  podGateway: string;
  /** The pods of all the cluster's nodes. */
  clusterPodRange: string;
  serviceRange: string;
}

/** Those of the node that runs the control plane. */
export interface ClusterAddresses extends NodeAddresses {
  apiService: string;
}

export const MAX_WORKERS = 4;
export const MAX_CLUSTERS = 16;

const series = (first: number, length: number) => Array.from({ length }, (_, offset) => first + offset);

// The last few slots are for hosts that route all of 10/8, as many VPNs do.
export const SLOTS: Slot[] = [...series(176, 16).map((n) => `10.${n}`), ...series(26, 4).map((n) => `172.${n}`)].map(
  (prefix, index) => ({ name: `etcdhub${index}`, range: `${prefix}.0.0/16`, prefix }),
);

export const hostAddress = ({ prefix }: Slot) => `${prefix}.0.1`;

export function clusterAddresses({ prefix }: Slot, index: number): ClusterAddresses {
  const pods = `${prefix}.${1 + index}`;
  const services = `${prefix}.${128 + 4 * index}`;
  return {
    node: `${prefix}.0.${10 + index}`,
    podRange: `${pods}.0/24`,
    podGateway: `${pods}.1`,
    clusterPodRange: `${pods}.0/24`,
    serviceRange: `${services}.0/22`,
    apiService: `${services}.1`,
  };
}

export function workerAddresses(slot: Slot, clusterIndex: number, index: number): NodeAddresses {
  const [{ prefix }, first] = [slot, 64 + MAX_WORKERS * clusterIndex];
  return {
    node: `${prefix}.0.${first + index}`,
    podRange: `${prefix}.${first + index}.0/24`,
    podGateway: `${prefix}.${first + index}.1`,
    clusterPodRange: `${prefix}.${first}.0/22`,
    serviceRange: clusterAddresses(slot, clusterIndex).serviceRange,
  };
}

/** Whether a destination from `ip route` shares addresses with the slot. */
export function overlaps(slot: Slot, destination: string): boolean {
  const [address = '', bits = '32'] = destination.split('/');
  // VPNs replace the default route with two halves, which claim no range in particular.
  if (destination === 'default' || Number(bits) < 8) return false;
  const routed = new BlockList();
  routed.addSubnet(address, Number(bits));
  return address.startsWith(`${slot.prefix}.`) || routed.check(hostAddress(slot));
}
