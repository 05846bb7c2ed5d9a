import { Module } from '@nestjs/common';
import { ImportedModule } from './imported/imported.module.js';
import { KstoneModule } from './kstone/kstone.module.js';
import { NativeModule } from './native/native.module.js';

@Module({ imports: [ImportedModule, KstoneModule, NativeModule] })
export class BuiltInProvidersModule {}
