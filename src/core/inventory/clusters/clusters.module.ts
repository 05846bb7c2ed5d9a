import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ProviderScopeFactory } from '../../access/provider-scope-factory.js';
import { ContextsModule } from '../contexts/contexts.module.js';
import { EventsModule } from '../events/events.module.js';
import { ObjectWriter } from '../object-writer.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { ClusterRecord } from './cluster.entity.js';
import { ClusterStore } from './cluster.store.js';
import { ClustersController } from './clusters.controller.js';
import { ClustersService } from './clusters.service.js';
import { FormerCluster } from './former-cluster.entity.js';
import { FormerClusterStore } from './former-cluster.store.js';
import { PlacementRegistry } from './placement-registry.js';
import { ProvidersController } from './providers.controller.js';
import { ReadingRecord } from './reading.entity.js';
import { WatchController } from './watch.controller.js';

@Module({
  imports: [
    TypeOrmModule.forFeature([ClusterRecord, FormerCluster, ReadingRecord]),
    ContextsModule,
    EventsModule,
    SecretsModule,
  ],
  controllers: [ClustersController, ProvidersController, WatchController],
  providers: [ClusterStore, ClustersService, FormerClusterStore, PlacementRegistry, ProviderScopeFactory, ObjectWriter],
  exports: [
    ClusterStore,
    ClustersService,
    FormerClusterStore,
    PlacementRegistry,
    ProviderScopeFactory,
    ContextsModule,
    EventsModule,
    SecretsModule,
  ],
})
export class ClustersModule {}
