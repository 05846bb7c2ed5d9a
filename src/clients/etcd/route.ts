import type { MemberStatus } from '../../api/cluster-status.js';
import type { AddressPolicy } from '../../lib/address-policy.js';
import { formatAddress, parseAddress, parseEndpoint, type Address, type Endpoint } from '../../lib/address.js';
import { openSocket, type DialTarget } from './dial-target.js';

export type KnownMember = Pick<MemberStatus, 'id' | 'name' | 'peerURLs' | 'clientURLs' | 'role'>;

/** How a cluster's members are found. */
export interface Route {
  /** Where to dial, given the members that are known so far. */
  targets(members: KnownMember[], timeoutMs: number): Promise<DialTarget[]>;
  /** Called when a member was not reached. Drops whatever the route has cached. */
  invalidate(): void;
  /** Asked when no member answered. Says what is wrong, or `undefined` unless the members are seen to be down. */
  seenDown(everAnswered: boolean): string | undefined;
}

export interface DirectRouteOptions {
  endpoints: string[];
  addressMap?: Record<string, string>;
  serverName?: string;
}

/** A member that advertises such a host cannot be dialled by it, unless the hub runs on the same machine. */
function isLocalOnly(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1?|0\.0\.0\.0)$/.test(host);
}

/** Dials the given endpoints, and the addresses that the members advertise. */
export class DirectRoute implements Route {
  private readonly seeds: Endpoint[];
  private readonly reachableByAdvertised = new Map<string, Address>();
  private last?: { members: KnownMember[]; targets: DialTarget[] };

  constructor(
    private readonly options: DirectRouteOptions,
    private readonly addresses: AddressPolicy,
  ) {
    this.seeds = options.endpoints.flatMap((url) => parseEndpoint(url) ?? []);
    for (const [from, to] of Object.entries(options.addressMap ?? {})) {
      const [advertised, reachable] = [parseAddress(from), parseAddress(to)];
      if (advertised && reachable) this.reachableByAdvertised.set(formatAddress(advertised), reachable);
    }
  }

  targets(members: KnownMember[]): Promise<DialTarget[]> {
    if (this.last?.members !== members) this.last = { members, targets: this.targetsFor(members) };
    return Promise.resolve(this.last.targets);
  }

  invalidate(): void {
    // The targets follow from the members alone.
  }

  seenDown(): undefined {
    // From outside, a dead member and a broken network look alike.
    return undefined;
  }

  private targetsFor(members: KnownMember[]): DialTarget[] {
    const targets = new Map<string, DialTarget>();
    for (const seed of this.seeds) {
      const target = this.targetFor(seed);
      targets.set(target.key, target);
    }
    const named = new Set(targets.keys());
    for (const member of members) {
      const endpoint = this.endpointOf(member);
      const target = endpoint && this.targetFor(endpoint);
      if (target) targets.set(target.key, { ...target, memberId: member.id, isOnlyAdvertised: !named.has(target.key) });
    }
    return [...targets.values()];
  }

  private endpointOf({ clientURLs }: KnownMember): Endpoint | undefined {
    const endpoints = clientURLs.flatMap((url) => parseEndpoint(url) ?? []);
    const isSeed = (endpoint: Endpoint): boolean =>
      this.seeds.some((seed) => formatAddress(seed) === formatAddress(endpoint));
    const isOnHubMachine = this.seeds.some(({ host }) => isLocalOnly(host));
    // A login that the user meant for TLS is never sent in the clear.
    const usable = endpoints.filter(({ tls }) => tls || this.seeds.some((seed) => !seed.tls));
    return (
      usable.find((endpoint) => this.reachableByAdvertised.has(formatAddress(endpoint))) ??
      usable.find(isSeed) ??
      usable.find(({ host }) => !isLocalOnly(host)) ??
      (isOnHubMachine ? usable[0] : undefined)
    );
  }

  private targetFor(endpoint: Endpoint): DialTarget {
    const address = this.reachableByAdvertised.get(formatAddress(endpoint)) ?? endpoint;
    const label = formatAddress(address);
    const advertisedHosts = [...this.reachableByAdvertised]
      .filter(([, reachable]) => formatAddress(reachable) === label)
      .flatMap(([advertised]) => parseAddress(advertised)?.host ?? []);
    const { serverName } = this.options;
    return {
      label,
      key: `${endpoint.tls} ${label}`,
      tls: endpoint.tls,
      serverNames: serverName ? [serverName] : [...advertisedHosts, address.host],
      open: (signal) => openSocket(address, this.addresses, signal),
    };
  }
}
