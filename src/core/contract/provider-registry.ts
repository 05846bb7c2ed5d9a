import { Injectable } from '@nestjs/common';
import type { ForeignKind } from '../../api/foreign.js';
import type { SecretKeys } from '../../clients/etcd/credentials.js';
import type { ProviderDescriptor, RulesByLevel } from './descriptor.js';
import type { ClusterProvider } from './provider.js';

/** The providers of this hub, and the formats that they read. */
@Injectable()
export class ProviderRegistry {
  readonly foreignKinds: ForeignKind[] = [];
  readonly secretKeys: SecretKeys[] = [];
  /** By provider, what its hooks need in a context. */
  readonly rules = new Map<string, RulesByLevel>();
  private readonly providers = new Map<string, ClusterProvider>();

  register(provider: ClusterProvider, { foreignKinds = [], secretKeys, rules }: ProviderDescriptor): void {
    this.providers.set(provider.type, provider);
    this.foreignKinds.push(...foreignKinds);
    if (rules) this.rules.set(provider.type, rules);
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
