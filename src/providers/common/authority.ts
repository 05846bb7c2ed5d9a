import { randomBytes } from 'node:crypto';
import { policyOf } from '../../resources/maintenance.js';
import type { ClusterScope } from '../provider.js';
import { createAuthority, crossSign, expiryOf, type KeyPair } from './x509.js';

/** An earlier CA that applications may still be the only one to know: kube-apiserver never reads its CA file again. */
interface Predecessor {
  cert: string;
  /** Signs for each later CA, since a CA's path length allows only one bridge in a chain. */
  key?: string;
  /** The present CA, signed by this one. */
  bridge: string;
}

/** The CA that signs, and those that are trusted beside it during a rotation. */
export interface Authority extends KeyPair {
  next?: KeyPair;
  former?: {
    cert: string;
    /** The present CA, signed by this one. Members send it along, for applications that know only this one. */
    bridge: string;
    until: string;
  };
  /** Newest first. Where it was never stored, `former` is the only one. */
  predecessors?: Predecessor[];
}

export const AUTHORITY = 'ca';

/** Each adds a certificate to every handshake. */
const MOST_PREDECESSORS = 8;

function create({ cluster }: ClusterScope): Promise<KeyPair> {
  // Two CAs of one name confuse some clients.
  const name = `etcdhub ${cluster.name} CA ${randomBytes(2).toString('hex')}`;
  return createAuthority(name, policyOf(cluster.spec).authorityLifetimeMs);
}

/** Without a former CA whose time is up, and without the predecessors that have expired. */
export function inForce({ former, ...authority }: Authority): Authority {
  const known = authority.predecessors ?? (former && [{ cert: former.cert, bridge: former.bridge }]);
  const predecessors = known?.filter((one) => Date.now() < +expiryOf(one));
  return { ...authority, predecessors, ...(former && Date.now() < Date.parse(former.until) && { former }) };
}

/** What members send after their own certificate, so that an application which trusts only an earlier CA accepts it. */
export function bridgesOf({ former, predecessors = [] }: Authority): string {
  return [...new Set([former?.bridge, ...predecessors.map(({ bridge }) => bridge)])].join('');
}

/** Oldest first, so that switching over leaves the text as it is, and restarts nobody. */
export function trustedBy({ former, cert, next }: Authority): string {
  return [former?.cert, cert, next?.cert].join('');
}

export async function openAuthority(scope: ClusterScope): Promise<Authority> {
  const stored = await scope.vault.read<Authority>(AUTHORITY);
  if (stored) return inForce(stored);
  const authority = await create(scope);
  await scope.vault.write(AUTHORITY, authority);
  return authority;
}

export async function prepareAuthority(scope: ClusterScope): Promise<void> {
  const authority = await openAuthority(scope);
  if (!authority.next) await scope.vault.write(AUTHORITY, { ...authority, next: await create(scope) });
}

async function successorOf({ cert, key, predecessors = [] }: Authority, next: KeyPair): Promise<Authority> {
  const signers = [{ cert, key }, ...predecessors].filter((one): one is KeyPair => one.key !== undefined);
  const bridged = signers
    .slice(0, MOST_PREDECESSORS)
    .map(async (one) => ({ ...one, bridge: await crossSign(one, next) }));
  return { ...next, predecessors: await Promise.all(bridged) };
}

export async function switchAuthority(scope: ClusterScope, wanted: Date, cutOff: boolean): Promise<Date> {
  const { next, ...present } = await openAuthority(scope);
  const authority = next ? await successorOf(present, next) : present;
  const former = next ? authority.predecessors?.[0] : present.former;
  if (!former) return wanted;
  const until = new Date(Math.min(+wanted, +expiryOf(former)));
  await scope.vault.write(AUTHORITY, {
    ...authority,
    former: { cert: former.cert, bridge: former.bridge, until: until.toISOString() },
    predecessors: cutOff ? [] : authority.predecessors,
  });
  return until;
}

export async function abandonAuthority(scope: ClusterScope): Promise<void> {
  const { next, ...present } = await openAuthority(scope);
  if (next) await scope.vault.write(AUTHORITY, present);
}
