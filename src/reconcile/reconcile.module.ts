import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClustersModule } from '../clusters/clusters.module.js';
import { HealthModule } from '../health/health.module.js';
import { CatchUp } from './catch-up.js';
import { ClusterLocks } from './cluster-locks.js';
import { DeletionGuards } from './deletion-guards.js';
import { Engine } from './engine.js';
import { Marks } from './marks.js';
import { PeerStore } from './membership/peer-store.js';
import { PeerRecord } from './membership/peer.entity.js';
import { Previewer } from './previewer.js';
import { Reconciler } from './reconciler.js';

@Module({
  imports: [TypeOrmModule.forFeature([PeerRecord]), ClustersModule, HealthModule],
  providers: [CatchUp, Marks, ClusterLocks, DeletionGuards, Engine, PeerStore, Previewer, Reconciler],
  exports: [Marks, ClusterLocks, DeletionGuards, PeerStore, Previewer],
})
export class ReconcileModule {}
