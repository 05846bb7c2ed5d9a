import { Global, Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { AuthEditor } from './access/auth-editor.js';
import { ClusterVaultStore } from './access/cluster-vault.store.js';
import { ContextConnectionPool } from './access/context-connection-pool.js';
import { EtcdClaimStore } from './access/etcd-claim.store.js';
import { EtcdSessionPool } from './access/etcd-session-pool.js';
import { HookScopeFactory } from './access/hook-scope-factory.js';
import { ProviderScopeFactory } from './access/provider-scope-factory.js';
import { ProviderRegistry } from './contract/provider-registry.js';
import { CatchUpRunner } from './engine/catch-up-runner.js';
import { ClusterLoop } from './engine/cluster-loop.js';
import { ClusterMutex } from './engine/cluster-mutex.js';
import { ClusterReconciler } from './engine/cluster-reconciler.js';
import { DataSafetyGuard } from './engine/data-safety-guard.js';
import { EmptyStartGuard } from './engine/empty-start-guard.js';
import { LoginKeeper } from './engine/login-keeper.js';
import { Previewer } from './engine/previewer.js';
import { StaleDatabaseGuard } from './engine/stale-database-guard.js';
import { VolumeKeeper } from './engine/volumes/volume-keeper.js';
import { FindingRecord } from './findings/finding.entity.js';
import { FindingStore } from './findings/finding.store.js';
import { HealthPoller } from './health/health-poller.js';
import { PollRoster } from './health/poll-roster.js';
import { ReadingWriter } from './health/reading-writer.js';
import { ClusterRecord } from './inventory/clusters/cluster.entity.js';
import { ClusterStore } from './inventory/clusters/cluster.store.js';
import { ClustersController } from './inventory/clusters/clusters.controller.js';
import { ClustersService } from './inventory/clusters/clusters.service.js';
import { FormerCluster } from './inventory/clusters/former-cluster.entity.js';
import { FormerClusterStore } from './inventory/clusters/former-cluster.store.js';
import { ClusterHolds } from './inventory/clusters/holds.js';
import { PeerRecord } from './inventory/clusters/peer.entity.js';
import { PeerStore } from './inventory/clusters/peer.store.js';
import { PlacementStore } from './inventory/clusters/placement.store.js';
import { ProvidersController } from './inventory/clusters/providers.controller.js';
import { ReadingRecord } from './inventory/clusters/reading.entity.js';
import { SpreadStore } from './inventory/clusters/spread.store.js';
import { WatchController } from './inventory/clusters/watch.controller.js';
import { ContextRecord } from './inventory/contexts/context.entity.js';
import { ContextStore } from './inventory/contexts/context.store.js';
import { ContextsController } from './inventory/contexts/contexts.controller.js';
import { ContextsService } from './inventory/contexts/contexts.service.js';
import { EventRecord } from './inventory/events/event.entity.js';
import { EventStore } from './inventory/events/event.store.js';
import { EventsController } from './inventory/events/events.controller.js';
import { ObjectWriter } from './inventory/object-writer.js';
import { ReachGuard } from './inventory/reach-guard.js';
import { SecretRecord } from './inventory/secrets/secret.entity.js';
import { SecretStore } from './inventory/secrets/secret.store.js';
import { SecretsController } from './inventory/secrets/secrets.controller.js';
import { SecretsService } from './inventory/secrets/secrets.service.js';
import { UnconfirmedStore } from './inventory/unconfirmed.store.js';
import { LandmarkStore } from './lineage/landmark.store.js';
import { LineageTracer } from './lineage/lineage-tracer.js';
import { LineageWatcher } from './lineage/lineage-watcher.js';
import { AutomationLoop } from './operations/automation-loop.js';
import { MemberAccess } from './operations/member-access.js';
import { OperationHolds } from './operations/operation-holds.js';
import { OperationLoop } from './operations/operation-loop.js';
import { OperationReconciler } from './operations/operation-reconciler.js';
import { OperationRecord } from './operations/operation.entity.js';
import { OperationStore } from './operations/operation.store.js';
import { OperationsController } from './operations/operations.controller.js';
import { OperationsService } from './operations/operations.service.js';
import { ProcedureRegistry } from './operations/procedure-registry.js';
import { CompactProcedure } from './operations/procedures/compact.js';
import { DefragmentProcedure } from './operations/procedures/defragment.js';
import { MoveLeaderProcedure } from './operations/procedures/move-leader.js';
import { OperatorReplacementProcedure } from './operations/procedures/operator-replacement.js';
import { ReclaimSpaceProcedure } from './operations/procedures/reclaim-space.js';
import { RestartProcedure } from './operations/procedures/restart.js';
import { UpgradeProcedure } from './operations/procedures/upgrade.js';
import { ReplacementChecker } from './operations/replacement-checker.js';

const INVENTORY = [
  ClusterHolds,
  ClusterStore,
  ClustersService,
  FormerClusterStore,
  PlacementStore,
  SpreadStore,
  PeerStore,
  ContextStore,
  ContextsService,
  EventStore,
  SecretStore,
  SecretsService,
  UnconfirmedStore,
  ObjectWriter,
  ReachGuard,
];
const ACCESS = [
  AuthEditor,
  ClusterVaultStore,
  ContextConnectionPool,
  EtcdClaimStore,
  EtcdSessionPool,
  HookScopeFactory,
  ProviderScopeFactory,
];
const HEALTH = [HealthPoller, PollRoster, ReadingWriter, FindingStore, LandmarkStore, LineageTracer, LineageWatcher];
const ENGINE = [
  ClusterLoop,
  ClusterMutex,
  ClusterReconciler,
  CatchUpRunner,
  DataSafetyGuard,
  EmptyStartGuard,
  LoginKeeper,
  Previewer,
  StaleDatabaseGuard,
  VolumeKeeper,
];
const OPERATIONS = [
  AutomationLoop,
  MemberAccess,
  ReplacementChecker,
  RestartProcedure,
  OperationHolds,
  OperationLoop,
  OperationStore,
  OperationReconciler,
  OperationsService,
  ProcedureRegistry,
];
const PROCEDURES = [
  CompactProcedure,
  DefragmentProcedure,
  MoveLeaderProcedure,
  ReclaimSpaceProcedure,
  OperatorReplacementProcedure,
  UpgradeProcedure,
];
const SHARED = [ProviderRegistry, ...INVENTORY, ...ACCESS, ...HEALTH, ...ENGINE, ...OPERATIONS];

/** Global, since every feature builds on the core. The import check says who may use which part. */
@Global()
@Module({
  imports: [
    TypeOrmModule.forFeature([
      ClusterRecord,
      ContextRecord,
      EventRecord,
      FindingRecord,
      FormerCluster,
      OperationRecord,
      PeerRecord,
      ReadingRecord,
      SecretRecord,
    ]),
  ],
  controllers: [
    ClustersController,
    ProvidersController,
    WatchController,
    ContextsController,
    EventsController,
    SecretsController,
    OperationsController,
  ],
  providers: [...SHARED, ...PROCEDURES],
  exports: SHARED,
})
export class CoreModule {}
