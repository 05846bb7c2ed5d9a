import { Module } from '@nestjs/common';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import { NativeProvider, services } from './native.provider.js';

@Module({ providers: services })
export class NativeModule {
  constructor(registry: ProviderRegistry) {
    registry.register(new NativeProvider());
  }
}
