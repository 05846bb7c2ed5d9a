import { Module } from '@nestjs/common';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import { ImportedProvider } from './imported.provider.js';

@Module({})
export class ImportedModule {
  constructor(registry: ProviderRegistry) {
    registry.register(new ImportedProvider());
  }
}
