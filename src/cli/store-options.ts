import type { StoreAccess } from '../api/destination.js';

/** The flags that say how to reach a store. */
export interface StoreOptions {
  secret?: string;
  endpoint?: string;
  region?: string;
  virtualHost?: boolean;
  encryptionSecret?: string;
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
