import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ContextsModule } from '../contexts/contexts.module.js';
import { EventsModule } from '../events/events.module.js';
import { ObjectWrites } from '../http/object-writes.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { ClusterStore } from './cluster-store.js';
import { ClusterRecord } from './cluster.entity.js';
import { ClustersController } from './clusters.controller.js';
import { ClustersService } from './clusters.service.js';
import { FormerCluster } from './former-cluster.entity.js';
import { FormerClusters } from './former-clusters.js';
import { Placements } from './placements.js';
import { ProviderScopes } from './provider-scopes.js';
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
  providers: [ClusterStore, ClustersService, FormerClusters, Placements, ProviderScopes, ObjectWrites],
  exports: [
    ClusterStore,
    ClustersService,
    FormerClusters,
    Placements,
    ProviderScopes,
    ContextsModule,
    EventsModule,
    SecretsModule,
  ],
})
export class ClustersModule {}
