import { Module } from '@nestjs/common';
import { ClustersModule } from '../../../core/inventory/clusters/clusters.module.js';
import { DiscoveryController } from './discovery.controller.js';
import { DiscoveryService } from './discovery.service.js';

@Module({ imports: [ClustersModule], controllers: [DiscoveryController], providers: [DiscoveryService] })
export class DiscoveryModule {}
