import { Module } from '@nestjs/common';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import { ImprobableProvider } from './improbable.provider.js';

@Module({})
export class ImprobableModule {
  constructor(registry: ProviderRegistry) {
    registry.register(new ImprobableProvider());
  }
}
