import { Module } from '@nestjs/common';
import { FindingsModule } from '../../core/findings/finding.store.js';
import { HealthModule } from '../../core/health/health.module.js';
import { ClustersModule } from '../../core/inventory/clusters/clusters.module.js';
import { KeysController } from './keys.controller.js';
import { KeysService } from './keys.service.js';

@Module({
  imports: [ClustersModule, FindingsModule, HealthModule],
  controllers: [KeysController],
  providers: [KeysService],
})
export class KeysModule {}
