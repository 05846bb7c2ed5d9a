import { Module } from '@nestjs/common';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import { EtcdIoProvider } from './etcd-io.provider.js';

@Module({})
export class EtcdIoModule {
  constructor(registry: ProviderRegistry) {
    registry.register(new EtcdIoProvider());
  }
}
