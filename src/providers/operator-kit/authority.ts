import { randomBytes } from 'node:crypto';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { createAuthority, crossSign, expiryOf, type KeyPair } from './x509.js';

/** An earlier CA, which may be the only one that an application knows: kube-apiserver never rereads its CA file. */
interface Predecessor {
  cert: string;
  /** Kept to cross-sign each later CA, since a CA's path length allows only one cross-certificate in a chain. */
  key?: string;
  /** The cross-certificate: the present CA, signed by this predecessor. */
  bridge: string;
}

/** The CA that signs, and the CAs that are also trusted during a rotation. */
export interface Authority extends KeyPair {
  next?: KeyPair;
  former?: {
    cert: string;
    /** The present CA, cross-signed by the former. Members send it for applications that know only the former. */
    bridge: string;
    until: string;
  };
  /** Newest first. If this is `undefined`, `former` is the only predecessor. */
  predecessors?: Predecessor[];
}

export const AUTHORITY_VAULT_KEY = 'ca';

/** Each predecessor adds a certificate to every handshake. */
const MAX_PREDECESSORS = 8;

function create({ cluster }: ClusterScope): Promise<KeyPair> {
  // Two CAs of one name confuse some clients.
  const name = `etcdhub ${cluster.name} CA ${randomBytes(2).toString('hex')}`;
  return createAuthority(name, maintenancePolicyOf(cluster.spec).authorityLifetimeMs);
}

/** The authority without a former CA whose time is up, and without the predecessors that have expired. */
export function withoutExpiredCas({ former, ...authority }: Authority): Authority {
  const known = authority.predecessors ?? (former && [{ cert: former.cert, bridge: former.bridge }]);
  const predecessors = known?.filter((one) => Date.now() < +expiryOf(one));
  return { ...authority, predecessors, ...(former && Date.now() < Date.parse(former.until) && { former }) };
}

/** The cross-certificates that members send, so that an application which trusts only an earlier CA accepts them. */
export function crossCertificatesOf({ former, predecessors = [] }: Authority): string {
  return [...new Set([former?.bridge, ...predecessors.map(({ bridge }) => bridge)])].join('');
}

/** The trusted CAs in PEM. Oldest first, so that switching over leaves the text as it is, and restarts no member. */
export function trustBundleOf({ former, cert, next }: Authority): string {
  return [former?.cert, cert, next?.cert].join('');
}

export async function openAuthority(scope: ClusterScope): Promise<Authority> {
  const stored = await scope.vault.read<Authority>(AUTHORITY_VAULT_KEY);
  if (stored) return withoutExpiredCas(stored);
  const authority = await create(scope);
  await scope.vault.write(AUTHORITY_VAULT_KEY, authority);
  return authority;
}

/** Makes a second CA, which is trusted and signs nothing. */
export async function prepareAuthority(scope: ClusterScope): Promise<void> {
  const authority = await openAuthority(scope);
  if (!authority.next) await scope.vault.write(AUTHORITY_VAULT_KEY, { ...authority, next: await create(scope) });
}

async function successorOf({ cert, key, predecessors = [] }: Authority, next: KeyPair): Promise<Authority> {
  const signers = [{ cert, key }, ...predecessors].filter((one): one is KeyPair => one.key !== undefined);
  const bridged = signers
    .slice(0, MAX_PREDECESSORS)
    .map(async (one) => ({ ...one, bridge: await crossSign(one, next) }));
  return { ...next, predecessors: await Promise.all(bridged) };
}

/**
 * Has the second CA sign everything. The old CA stays trusted until `wanted` or its expiry, and the earlier of the two
 * is returned. Without `cutOff`, applications that know only an earlier CA can verify the members until it expires.
 */
export async function switchAuthority(scope: ClusterScope, wanted: Date, cutOff: boolean): Promise<Date> {
  const { next, ...present } = await openAuthority(scope);
  const authority = next ? await successorOf(present, next) : present;
  const former = next ? authority.predecessors?.[0] : present.former;
  if (!former) return wanted;
  const until = new Date(Math.min(+wanted, +expiryOf(former)));
  await scope.vault.write(AUTHORITY_VAULT_KEY, {
    ...authority,
    former: { cert: former.cert, bridge: former.bridge, until: until.toISOString() },
    predecessors: cutOff ? [] : authority.predecessors,
  });
  return until;
}

export async function abandonAuthority(scope: ClusterScope): Promise<void> {
  const { next, ...present } = await openAuthority(scope);
  if (next) await scope.vault.write(AUTHORITY_VAULT_KEY, present);
}
