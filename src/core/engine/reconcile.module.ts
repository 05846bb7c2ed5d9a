import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { HealthModule } from '../health/health.module.js';
import { ClustersModule } from '../inventory/clusters/clusters.module.js';
import { CatchUpRunner } from './catch-up-runner.js';
import { ClusterLoop } from './cluster-loop.js';
import { ClusterMutex } from './cluster-mutex.js';
import { ClusterReconciler } from './cluster-reconciler.js';
import { CreationGuardRegistry } from './creation-guard-registry.js';
import { DataSafetyGuard } from './data-safety-guard.js';
import { DeletionGuardRegistry } from './deletion-guard-registry.js';
import { EmptyStartGuard } from './empty-start-guard.js';
import { PeerRecord } from './membership/peer.entity.js';
import { PeerStore } from './membership/peer.store.js';
import { Previewer } from './previewer.js';
import { StaleDatabaseGuard } from './stale-database-guard.js';
import { VolumeKeeper } from './volumes/volume-keeper.js';

@Module({
  imports: [TypeOrmModule.forFeature([PeerRecord]), ClustersModule, HealthModule],
  providers: [
    CatchUpRunner,
    StaleDatabaseGuard,
    ClusterMutex,
    CreationGuardRegistry,
    DataSafetyGuard,
    DeletionGuardRegistry,
    EmptyStartGuard,
    ClusterReconciler,
    PeerStore,
    Previewer,
    ClusterLoop,
    VolumeKeeper,
  ],
  exports: [StaleDatabaseGuard, ClusterMutex, CreationGuardRegistry, DeletionGuardRegistry, PeerStore, Previewer],
})
export class ReconcileModule {}
