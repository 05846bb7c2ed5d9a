import { randomBytes } from 'node:crypto';
import { policyOf } from '../../resources/maintenance.js';
import type { ClusterScope } from '../provider.js';
import { createAuthority, crossSign, expiryOf, type KeyPair } from './x509.js';

/** The CA that signs, and those that are trusted beside it during a rotation. */
export interface Authority extends KeyPair {
  next?: KeyPair;
  former?: {
    cert: string;
    /** The present CA, signed by this one. Members send it along, for applications that know only this one. */
    bridge: string;
    until: string;
  };
}

export const AUTHORITY = 'ca';

function create({ cluster }: ClusterScope): Promise<KeyPair> {
  // Two CAs of one name confuse some clients.
  const name = `etcdhub ${cluster.name} CA ${randomBytes(2).toString('hex')}`;
  return createAuthority(name, policyOf(cluster.spec).authorityLifetimeMs);
}

/** Without a former CA whose time is up. */
export function inForce({ former, ...authority }: Authority): Authority {
  return former && Date.now() < Date.parse(former.until) ? { ...authority, former } : authority;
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

export async function switchAuthority(scope: ClusterScope, wanted: Date): Promise<Date> {
  const { next, ...present } = await openAuthority(scope);
  const former = next ? { cert: present.cert, bridge: await crossSign(present, next) } : present.former;
  if (!former) return wanted;
  const until = new Date(Math.min(+wanted, +expiryOf(former)));
  await scope.vault.write(AUTHORITY, { ...(next ?? present), former: { ...former, until: until.toISOString() } });
  return until;
}

export async function abandonAuthority(scope: ClusterScope): Promise<void> {
  const { next, ...present } = await openAuthority(scope);
  if (next) await scope.vault.write(AUTHORITY, present);
}
