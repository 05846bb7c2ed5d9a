import type { KeyPair } from '../../core/contract/client-authority.js';
import type { ClusterScope, Vault } from '../../core/contract/provider.js';
import { createOwnAuthority, readNamedAuthority } from './authority-sources.js';
import type { Signer } from './outside-authority.js';
import { constraintsOf, crossSign, expiryOf } from './x509.js';

/** An earlier CA, which may be the only one that an application knows: kube-apiserver never rereads its CA file. */
interface Predecessor extends Signer {
  /** The cross-certificate: the present CA, signed by this predecessor. */
  bridge: string;
}

/** The CA that signs, and the CAs that are also trusted during a rotation. */
export interface Authority extends Signer {
  next?: Signer;
  former?: Omit<Signer, 'key'> & {
    /** The present CA, cross-signed by the former, if that could. Members send it for applications that know only the former. */
    bridge: string;
    until: string;
  };
  /**
   * Newest first. If this is `undefined`, `former` is the only predecessor. Each keeps its key to cross-sign every later
   * CA, since a CA's path length allows only one cross-certificate in a chain.
   */
  predecessors?: Predecessor[];
}

export const AUTHORITY_VAULT_KEY = 'ca';
/** A new CA that an issuer has been seen to sign with. It has a key of its own, since any loop may find one. */
const FOUND_VAULT_KEY = 'ca-found';

/** Each predecessor adds a certificate to every handshake. */
const MAX_PREDECESSORS = 8;

/** The authority without a former CA whose time is up, and without the predecessors that have expired. */
function withoutExpiredCas({ former, ...authority }: Authority): Authority {
  const known = authority.predecessors ?? (former && [{ cert: former.cert, bridge: former.bridge }]);
  const predecessors = known?.filter((one) => Date.now() < +expiryOf(one));
  return { ...authority, predecessors, ...(former && Date.now() < Date.parse(former.until) && { former }) };
}

/** The cross-certificates that members send, so that an application which trusts only an earlier CA accepts them. */
export function crossCertificatesOf({ former, predecessors = [] }: Authority): string {
  return [...new Set([former?.bridge, ...predecessors.map(({ bridge }) => bridge)])].join('');
}

/** Oldest first, so that switching over leaves the bundles as they are, and restarts no member. */
export function trustedSignersOf({ former, next, ...present }: Authority): Signer[] {
  return [former, present, next].filter((one) => one !== undefined);
}

/** What members trust. With a root above their own CA, they would accept all that the root's other CAs sign. */
export function trustBundleOf(authority: Authority): string {
  return trustedSignersOf(authority)
    .map(({ cert }) => cert)
    .join('');
}

/** What applications trust. OpenSSL wants a CA's root too. */
export function clientBundleOf(authority: Authority): string {
  return [...new Set(trustedSignersOf(authority).flatMap(({ cert, chain = [] }) => [cert, ...chain]))].join('');
}

/** `undefined` until the cluster has a CA. */
export async function readAuthority(vault: Vault): Promise<Authority | undefined> {
  const stored = await vault.read<Authority>(AUTHORITY_VAULT_KEY);
  if (!stored) return undefined;
  const found = stored.key ? undefined : await vault.read<Signer | null>(FOUND_VAULT_KEY);
  return withoutExpiredCas(found && found.cert !== stored.cert ? { next: found, ...stored } : stored);
}

export async function openAuthority(scope: ClusterScope): Promise<Authority> {
  const stored = await readAuthority(scope.vault);
  if (stored) return stored;
  const authority = (await readNamedAuthority(scope)) ?? (await createOwnAuthority(scope));
  await scope.vault.write(AUTHORITY_VAULT_KEY, authority);
  return authority;
}

/** Has the members trust this CA too, until a rotation takes it up or drops it. */
export function noteFoundAuthority(vault: Vault, signer: Signer | null): Promise<void> {
  return vault.write(FOUND_VAULT_KEY, signer);
}

/**
 * Gets a second CA, which is trusted and signs nothing. Resolves to false if the spec names the present CA.
 * An issuer is asked for its CA once after `since`.
 */
export async function prepareAuthority(scope: ClusterScope, since: number): Promise<boolean> {
  const { vault } = scope;
  const { next: known, ...present } = await openAuthority(scope);
  const named = await readNamedAuthority(scope, since);
  const next = named ?? (known && !known.source ? known : await createOwnAuthority(scope));
  const isSame = next.cert === present.cert;
  await vault.write(AUTHORITY_VAULT_KEY, isSame ? { ...present, key: undefined, ...next } : { ...present, next });
  await noteFoundAuthority(vault, null);
  return !isSame;
}

/** Applications that trust a company's CA also trust its root, and need no cross-certificate below that root. */
function mayBridge(from: Signer, to: Signer): boolean {
  const sharesIssuer = [from.cert, ...(from.chain ?? [])].some((one) => to.chain?.includes(one));
  return from.key !== undefined && from.cert !== to.cert && !sharesIssuer && constraintsOf(from).signsCas;
}

async function successorOf(
  { cert, key, source, chain, predecessors = [] }: Authority,
  next: Signer,
): Promise<Authority> {
  const signers = [{ cert, key, source, chain }, ...predecessors].filter((one) => mayBridge(one, next));
  const bridged = signers
    .slice(0, MAX_PREDECESSORS)
    .map(async (one) => ({ ...one, bridge: await crossSign(one as KeyPair, next) }));
  return { ...next, predecessors: await Promise.all(bridged) };
}

/**
 * Has the second CA sign everything. The old CA stays trusted until `wanted` or its expiry, and the earlier of the two
 * is returned. Without `cutOff`, applications that know only an earlier CA can verify the members until it expires.
 */
export async function switchAuthority(scope: ClusterScope, wanted: Date, cutOff: boolean): Promise<Date> {
  const { next, ...present } = await openAuthority(scope);
  const authority = next ? await successorOf(present, next) : present;
  const former = next ? present : present.former;
  const until = new Date(Math.min(+wanted, former ? +expiryOf(former) : Infinity));
  const bridge = next
    ? authority.predecessors?.find(({ cert }) => cert === present.cert)?.bridge
    : present.former?.bridge;
  await scope.vault.write(AUTHORITY_VAULT_KEY, {
    ...authority,
    former: former && {
      cert: former.cert,
      source: former.source,
      chain: former.chain,
      bridge: bridge ?? '',
      until: until.toISOString(),
    },
    predecessors: cutOff ? [] : authority.predecessors,
  });
  return until;
}

export async function abandonAuthority(scope: ClusterScope): Promise<void> {
  const { next, ...present } = await openAuthority(scope);
  if (next) await scope.vault.write(AUTHORITY_VAULT_KEY, present);
}
