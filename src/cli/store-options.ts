import type { StoreAccess } from '../api/destination.js';

/** The flags that say how to reach a store. */
export interface StoreOptions {
  secret?: string;
  endpoint?: string;
  region?: string;
  virtualHost?: boolean;
  encryptionSecret?: string;
}

/** The fields that the flags set, below the field `parent`. */
export function storeFlagPaths(parent: string): Record<string, string> {
  const fields = { secret: 'secretRef', endpoint: 'endpoint', region: 'region', 'encryption-secret': 'encryption' };
  return Object.fromEntries(Object.entries(fields).map(([flag, field]) => [`--${flag}`, `${parent}.${field}`]));
}

export function isUrl(word: string): boolean {
  return word.includes('://');
}

export function accessOf({ secret, endpoint, region, virtualHost, encryptionSecret }: StoreOptions): StoreAccess {
  return {
    secretRef: secret ? { name: secret } : undefined,
    endpoint,
    region,
    forcePathStyle: virtualHost ? false : undefined,
    encryption: encryptionSecret ? { secretRef: { name: encryptionSecret } } : undefined,
  };
}

export function storeQuery(url: string, options: StoreOptions): Record<string, string | undefined> {
  const { secret, endpoint, region, virtualHost, encryptionSecret } = options;
  return { url, secret, endpoint, region, encryptionSecret, forcePathStyle: virtualHost ? 'false' : undefined };
}

export function storedBackupsPath(namespace = 'default'): string {
  return `/namespaces/${encodeURIComponent(namespace)}/storedbackups`;
}
