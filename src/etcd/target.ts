import { once } from 'node:events';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Address } from '../resources/address.js';
import type { AddressPolicy } from '../support/address-policy.js';

/** One way to reach what may be a member. */
export interface Target {
  /** For messages: an address, or a pod's name. */
  label: string;
  /** Targets with the same key share a connection. */
  key: string;
  tls: boolean;
  /** The server's certificate must carry one of these. */
  serverNames: string[];
  /** Whether the host that the member advertises will do as well. Through a tunnel, it is not known beforehand. */
  trustAdvertisedName?: boolean;
  /** Where the member behind the target is known before it answers. */
  memberId?: string;
  /** A member advertises it, and no user has named it. */
  isOnlyAdvertised?: boolean;
  /** Hosts and names by which to match the target to a member that does not answer. */
  aliases?: string[];
  /** A pod that is being deleted. */
  terminating?: boolean;
  /** The node that the pod runs on. */
  node?: string;
  open(signal: AbortSignal): Promise<Duplex>;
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
