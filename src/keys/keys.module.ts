import { Module } from '@nestjs/common';
import { ClustersModule } from '../clusters/clusters.module.js';
import { FindingsModule } from '../findings/finding-store.js';
import { HealthModule } from '../health/health.module.js';
import { KeysController } from './keys.controller.js';
import { KeysService } from './keys.service.js';

@Module({
  imports: [ClustersModule, FindingsModule, HealthModule],
  controllers: [KeysController],
  providers: [KeysService],
})
export class KeysModule {}
