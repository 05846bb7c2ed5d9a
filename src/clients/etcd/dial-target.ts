import { once } from 'node:events';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import type { AddressPolicy } from '../../lib/address-policy.js';
import type { Address } from '../../lib/address.js';

export interface MemberPod {
  namespace: string;
  name: string;
  uid: string;
}

/** One way to reach what may be a member. */
export interface DialTarget {
  /** For messages: an address, or a pod's name. */
  label: string;
  /** Targets with the same key share a connection. */
  key: string;
  tls: boolean;
  /** The server's certificate must carry one of these names. */
  serverNames: string[];
  /** Whether the member's advertised host will do as well. Through a tunnel, that host is not known beforehand. */
  trustAdvertisedName?: boolean;
  /** Set where the member behind the target is known before it answers. */
  memberId?: string;
  /** Other members may answer at this address too, so it is dialled until `memberId` does. */
  isShared?: boolean;
  /** A member advertises this address, and no user has named it. */
  isOnlyAdvertised?: boolean;
  /** Hosts and names by which to match the target to a member that does not answer. */
  aliases?: string[];
  pod?: MemberPod;
  /** The pod is being deleted. */
  terminating?: boolean;
  /** The node that the pod runs on. */
  node?: string;
  /** Whether the pod requests memory or CPU. */
  hasRequests?: boolean;
  open(signal: AbortSignal): Promise<Duplex>;
  /** Where the member serves /metrics, if not on its client port. */
  metrics?: Pick<DialTarget, 'tls' | 'open'>;
}

export interface MetricsPort {
  port: number;
  tls: boolean;
}

export async function openSocket(
  { host, port }: Address,
  addresses: AddressPolicy,
  signal: AbortSignal,
): Promise<Duplex> {
  const socket = connect({ host, port, noDelay: true, ...addresses.guard(host) });
  try {
    await once(socket, 'connect', { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
