import { Module } from '@nestjs/common';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import { NativeProvider } from './native.provider.js';

@Module({})
export class NativeModule {
  constructor(registry: ProviderRegistry) {
    registry.register(new NativeProvider());
  }
}
