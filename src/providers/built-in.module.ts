import { Module } from '@nestjs/common';
import { CoreosModule } from './coreos/coreos.module.js';
import { EtcdIoModule } from './etcd-io/etcd-io.module.js';
import { ImportedModule } from './imported/imported.module.js';
import { ImprobableModule } from './improbable/improbable.module.js';
import { KstoneModule } from './kstone/kstone.module.js';
import { NativeModule } from './native/native.module.js';

@Module({ imports: [CoreosModule, EtcdIoModule, ImportedModule, ImprobableModule, KstoneModule, NativeModule] })
export class BuiltInProvidersModule {}
