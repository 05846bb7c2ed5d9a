import { lookup as resolve, type LookupAddress } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';

/** Link-local ranges, also through NAT64, and the metadata services that lie outside them. */
const LINK_LOCAL = ['169.254.0.0/16', 'fe80::/10', '64:ff9b::a9fe:0/112', 'fd00:ec2::254', '100.100.100.200'];
const HOST_NAME = /^(\*\.)?([a-z0-9_-]+\.)*[a-z][a-z0-9_-]*$/i;

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 6 ? 'ipv6' : 'ipv4';
}

/** An IP address, or a range such as `10.0.0.0/8`. */
export function isNetwork(entry: string): boolean {
  const [, address = '', bits] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(entry) ?? [];
  return isIP(address) !== 0 && Number(bits ?? 0) <= (isIP(address) === 4 ? 32 : 128);
}

export function isAddressRule(entry: string): boolean {
  return isNetwork(entry) || HOST_NAME.test(entry);
}

class Rules {
  private readonly networks = new BlockList();
  private readonly names: string[];

  constructor(readonly entries: string[]) {
    this.names = entries.filter((entry) => !isNetwork(entry)).map((name) => name.toLowerCase());
    for (const [address = '', bits] of entries.filter(isNetwork).map((entry) => entry.split('/'))) {
      if (bits) this.networks.addSubnet(address, Number(bits), familyOf(address));
      else this.networks.addAddress(address, familyOf(address));
    }
  }

  hasName(host: string): boolean {
    const name = host.toLowerCase().replace(/\.$/, '');
    return this.names.some((rule) => (rule.startsWith('*.') ? name.endsWith(rule.slice(1)) : name === rule));
  }

  hasAddress(address: string): boolean {
    return this.networks.check(address.replace(/%.*/, ''), familyOf(address));
  }
}

const linkLocal = new Rules(LINK_LOCAL);
const unspecified = new Rules(['0.0.0.0/8', '::']);

/** The `AddressPolicy` does not let the hub dial an address. */
export class AddressRefused extends Error {}

/** Which of the addresses that users supply the hub may dial. A denial beats an allowance. */
export class AddressPolicy {
  private readonly allowed: Rules;
  private readonly denied: Rules;
  /** A wide range must not open a metadata service by accident. */
  private readonly allowedOneByOne: Rules;

  constructor(allowed: string[] = [], denied: string[] = []) {
    [this.allowed, this.denied] = [new Rules(allowed), new Rules(denied)];
    this.allowedOneByOne = new Rules(allowed.filter((entry) => isIP(entry)));
  }

  /** Why the host may not be dialled, or `undefined`. An unresolved name is checked only against denied names. */
  denialReason(given: string, resolvedTo?: string): string | undefined {
    const host = given.replace(/^\[|\]$/g, '');
    const resolved = resolvedTo ?? (isIP(host) ? host : undefined);
    const subject = resolved && resolved !== host ? `${host} (${resolved})` : host;
    // Dialling the unspecified address reaches loopback.
    const meant =
      resolved && unspecified.hasAddress(resolved) ? [resolved, '127.0.0.1', '::1'] : [resolved ?? []].flat();
    if (this.denied.hasName(host) || meant.some((address) => this.denied.hasAddress(address)))
      return `${subject} is in the hub's ETCDHUB_DENY_ADDRESSES`;
    if (!resolved) return undefined;
    if (linkLocal.hasAddress(resolved) && !this.allowedOneByOne.hasAddress(resolved))
      return `${subject} is link-local, or a cloud's metadata service. The hub dials it only if ETCDHUB_ALLOW_ADDRESSES has that very address`;
    const isAllowed =
      this.allowed.entries.length === 0 || this.allowed.hasName(host) || this.allowed.hasAddress(resolved);
    return isAllowed ? undefined : `${subject} is not in the hub's ETCDHUB_ALLOW_ADDRESSES`;
  }

  /** For a host that a proxy will dial. A name that only the proxy can resolve must pass by its name. */
  async checkProxied(host: string, resolver: typeof resolve = resolve): Promise<void> {
    const { lookup } = this.guard(host, resolver);
    const error = await new Promise<Error | null>((done) => lookup(host.replace(/^\[|\]$/g, ''), {}, done));
    if (error instanceof AddressRefused) throw error;
    if (error && this.allowed.entries.length > 0 && !this.allowed.hasName(host))
      throw new AddressRefused(`${host} is not in the hub's ETCDHUB_ALLOW_ADDRESSES`);
  }

  /**
   * Checks a host, and gives the socket option that checks what it resolves to. That is the very address which is then
   * dialled, so a name cannot give one answer to the check and another to the socket.
   */
  guard(host: string, resolver: typeof resolve = resolve): { lookup: LookupFunction } {
    const objection = this.denialReason(host);
    if (objection) throw new AddressRefused(objection);
    const lookup: LookupFunction = (name, options, done) =>
      resolver(name, { ...options, all: true }, (error, found: LookupAddress[]) => {
        if (error) return done(error, []);
        const permitted = found.filter(({ address }) => !this.denialReason(name, address));
        const [first] = permitted;
        if (!first) return done(new AddressRefused(this.denialReason(name, found[0]?.address)), []);
        return options.all ? done(null, permitted) : done(null, first.address, first.family);
      });
    return { lookup };
  }
}
