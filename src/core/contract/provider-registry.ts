import { Injectable } from '@nestjs/common';
import type { ForeignKind } from '../../api/foreign.js';
import type { SecretKeys } from '../../clients/etcd/credentials.js';
import type { ProviderFormats } from './descriptor.js';
import type { ClusterProvider } from './provider.js';

/** The providers of this hub, and the formats that they read. A module from outside registers its own. */
@Injectable()
export class ProviderRegistry {
  readonly foreignKinds: ForeignKind[] = [];
  readonly secretKeys: SecretKeys[] = [];
  private readonly providers = new Map<string, ClusterProvider>();

  register(provider: ClusterProvider, { foreignKinds = [], secretKeys }: ProviderFormats = {}): void {
    if (this.providers.has(provider.type)) throw new Error(`Two providers are named ${provider.type}`);
    this.providers.set(provider.type, provider);
    this.foreignKinds.push(...foreignKinds);
    if (secretKeys) this.secretKeys.push(secretKeys);
  }

  find(type: string): ClusterProvider | undefined {
    return this.providers.get(type);
  }

  get(type: string): ClusterProvider {
    const provider = this.find(type);
    if (!provider) throw new Error(`This hub has no provider named ${type}`);
    return provider;
  }

  all(): ClusterProvider[] {
    return [...this.providers.values()].sort((a, b) => (a.type < b.type ? -1 : 1));
  }
}
