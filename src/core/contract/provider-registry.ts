import { Injectable } from '@nestjs/common';
import type { ClusterProvider } from './provider.js';

/** Each provider's module adds itself here. Nothing else names a provider. */
@Injectable()
export class ProviderRegistry {
  private readonly providers = new Map<string, ClusterProvider>();

  register(provider: ClusterProvider): void {
    if (this.providers.has(provider.type)) throw new Error(`Two providers are named ${provider.type}`);
    this.providers.set(provider.type, provider);
  }

  find(type: string): ClusterProvider | undefined {
    return this.providers.get(type);
  }

  get(type: string): ClusterProvider {
    const provider = this.providers.get(type);
    if (!provider) throw new Error(`This hub has no provider named ${type}`);
    return provider;
  }

  all(): ClusterProvider[] {
    return [...this.providers.values()].sort((a, b) => (a.type < b.type ? -1 : 1));
  }
}
