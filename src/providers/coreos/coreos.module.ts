import { Module } from '@nestjs/common';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import { CoreosProvider } from './coreos.provider.js';

@Module({})
export class CoreosModule {
  constructor(registry: ProviderRegistry) {
    registry.register(new CoreosProvider());
  }
}
