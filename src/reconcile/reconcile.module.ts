import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClustersModule } from '../clusters/clusters.module.js';
import { HealthModule } from '../health/health.module.js';
import { CatchUp } from './catch-up.js';
import { ClusterLocks } from './cluster-locks.js';
import { CreationGuards } from './creation-guards.js';
import { DataSafety } from './data-safety.js';
import { DeletionGuards } from './deletion-guards.js';
import { EmptyStarts } from './empty-starts.js';
import { Engine } from './engine.js';
import { Marks } from './marks.js';
import { PeerStore } from './membership/peer-store.js';
import { PeerRecord } from './membership/peer.entity.js';
import { Previewer } from './previewer.js';
import { Reconciler } from './reconciler.js';
import { VolumeKeeper } from './volumes/volume-keeper.js';

@Module({
  imports: [TypeOrmModule.forFeature([PeerRecord]), ClustersModule, HealthModule],
  providers: [
    CatchUp,
    Marks,
    ClusterLocks,
    CreationGuards,
    DataSafety,
    DeletionGuards,
    EmptyStarts,
    Engine,
    PeerStore,
    Previewer,
    Reconciler,
    VolumeKeeper,
  ],
  exports: [Marks, ClusterLocks, CreationGuards, DeletionGuards, PeerStore, Previewer],
})
export class ReconcileModule {}
