import type { MemberStatus } from '../../api/cluster-status.js';
import type { AddressPolicy } from '../../lib/address-policy.js';
import { formatAddress, parseAddress, parseEndpoint, type Address, type Endpoint } from '../../lib/address.js';
import { openSocket, type DialTarget, type MetricsPort } from './dial-target.js';

export type KnownMember = Pick<MemberStatus, 'id' | 'name' | 'peerURLs' | 'clientURLs' | 'role'>;

/** How a cluster's members are found. */
export interface Route {
  /** Where to dial, given the members that are known so far. */
  targets(members: KnownMember[], timeoutMs: number): Promise<DialTarget[]>;
  /** Called when a member was not reached. Drops whatever the route has cached. */
  invalidate(): void;
  /** Told after each round of probes which member answered at which target's key. */
  noteAnswers?(keysByMember: Map<string, string>): void;
  /** Asked when no member answered. Says what is wrong, or `undefined` unless the members are seen to be down. */
  seenDown(everAnswered: boolean): string | undefined;
}

export interface DirectRouteOptions {
  endpoints: string[];
  addressMap?: Record<string, string>;
  serverName?: string;
  metrics?: MetricsPort;
}

const MAX_ADDRESSES_TRIED = 4;

/** A member that advertises such a host cannot be dialled by it, unless the hub runs on the same machine. */
function isLocalOnly(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1?|0\.0\.0\.0)$/.test(host);
}

/**
 * Dials the given endpoints, and the addresses that the members advertise. A member that answers at none of its own is
 * looked for behind the given endpoints, since one of them may be a Service for all members.
 */
export class DirectRoute implements Route {
  private readonly seeds: Endpoint[];
  private readonly reachableByAdvertised = new Map<string, Address>();
  /** By member ID: the key of the target at which it last answered, or `null` if it was dialled and did not. */
  private answeredAt = new Map<string, string | null>();
  private last?: { members: KnownMember[]; targets: DialTarget[]; isStale?: true };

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
    if (this.last?.members !== members || this.last.isStale) this.last = { members, targets: this.targetsFor(members) };
    return Promise.resolve(this.last.targets);
  }

  invalidate(): void {
    // The targets follow from the members and their answers alone.
  }

  noteAnswers(keysByMember: Map<string, string>): void {
    const { last } = this;
    if (!last) return;
    const answeredAt = new Map([...last.members.map(({ id }): [string, string | null] => [id, null]), ...keysByMember]);
    if ([...answeredAt].some(([id, key]) => this.answeredAt.get(id) !== key)) last.isStale = true;
    this.answeredAt = answeredAt;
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
    const named = new Map(targets);
    const owned = new Map(
      members.map((member) => [member, this.ownEndpointsOf(member, members).map((one) => this.targetFor(one))]),
    );
    const ownedKeys = new Set([...owned.values()].flat().map(({ key }) => key));
    const perhapsShared = [...named.values()].filter(({ key }) => !ownedKeys.has(key));
    for (const [{ id: memberId, clientURLs }, own] of owned) {
      const answeredAt = this.answeredAt.get(memberId);
      // A member with no client URL has not started.
      const shared = clientURLs.length > 0 && answeredAt !== undefined ? perhapsShared : [];
      const behindShared = shared.map((seed) => ({ ...seed, key: `${seed.key} ${memberId}`, isShared: true }));
      const isInUse = ({ key, isShared }: DialTarget): boolean =>
        !answeredAt || key === answeredAt || (!isShared && named.has(key));
      for (const target of [...own, ...behindShared].filter(isInUse))
        targets.set(target.key, { ...target, memberId, isOnlyAdvertised: !named.has(target.key) });
    }
    return [...targets.values()];
  }

  /** The addresses that should lead to this member and to no other. */
  private ownEndpointsOf(member: KnownMember, members: KnownMember[]): Endpoint[] {
    const addressesOf = (urls: string[]): Endpoint[] => urls.flatMap((url) => parseEndpoint(url) ?? []);
    // A login that the user meant for TLS is never sent in the clear.
    const advertised = addressesOf(member.clientURLs).filter(({ tls }) => tls || this.seeds.some((seed) => !seed.tls));
    const others = members.flatMap((other) =>
      other === member ? [] : addressesOf(other.clientURLs).map(formatAddress),
    );
    const unshared = advertised.filter((endpoint) => !others.includes(formatAddress(endpoint)));
    const seeds = this.seeds.map(formatAddress);
    const isOnHubMachine = this.seeds.some(({ host }) => isLocalOnly(host));
    // Members that advertise one address, or none that is of use, most likely serve clients on their peer's host.
    const atPeerHosts = addressesOf(member.peerURLs).flatMap(({ host }) =>
      advertised.slice(0, 1).map((one) => ({ ...one, host })),
    );
    const choices = [
      unshared.filter((endpoint) => this.reachableByAdvertised.has(formatAddress(endpoint))),
      unshared.filter((endpoint) => seeds.includes(formatAddress(endpoint))),
      unshared.filter(({ host }) => !isLocalOnly(host)),
      isOnHubMachine ? unshared : [],
      atPeerHosts.filter(({ host }) => !isLocalOnly(host)),
    ];
    return choices.find(({ length }) => length > 0)?.slice(0, MAX_ADDRESSES_TRIED) ?? [];
  }

  private targetFor(endpoint: Endpoint): DialTarget {
    const address = this.reachableByAdvertised.get(formatAddress(endpoint)) ?? endpoint;
    const label = formatAddress(address);
    const advertisedHosts = [...this.reachableByAdvertised]
      .filter(([, reachable]) => formatAddress(reachable) === label)
      .flatMap(([advertised]) => parseAddress(advertised)?.host ?? []);
    const { serverName, metrics } = this.options;
    const metricsAddress = (port: number): Address =>
      this.reachableByAdvertised.get(formatAddress({ host: advertisedHosts[0] ?? endpoint.host, port })) ?? {
        host: address.host,
        port,
      };
    return {
      label,
      key: `${endpoint.tls} ${label}`,
      tls: endpoint.tls,
      serverNames: serverName ? [serverName] : [...advertisedHosts, address.host],
      open: (signal) => openSocket(address, this.addresses, signal),
      metrics: metrics && {
        tls: metrics.tls,
        open: (signal) => openSocket(metricsAddress(metrics.port), this.addresses, signal),
      },
    };
  }
}
