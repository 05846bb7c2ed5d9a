import { Module } from '@nestjs/common';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import { KstoneProvider } from './kstone.provider.js';

@Module({})
export class KstoneModule {
  constructor(registry: ProviderRegistry) {
    registry.register(new KstoneProvider());
  }
}
