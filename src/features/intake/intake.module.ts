import { Module, type DynamicModule } from '@nestjs/common';
import type { Kubeconfig } from '../../clients/kube/kubeconfig.js';
import { SetsModule } from '../sets/index.js';
import { UsersModule } from '../users/index.js';
import { ApplyController } from './apply/apply.controller.js';
import { ApplyService } from './apply/apply.service.js';
import { DryRunPreviewer } from './apply/dry-run-previewer.js';
import { ClusterResourceAdapter } from './custom-resources/cluster-resource-adapter.js';
import { ContextSync } from './custom-resources/context-sync.js';
import { KstoneResourceAdapter } from './custom-resources/kstone-resource-adapter.js';
import { ResourceIntake } from './custom-resources/resource-intake.js';
import { HUB_CLUSTER, ResourceSync } from './custom-resources/resource-sync.js';
import { DiscoveryController } from './discovery/discovery.controller.js';
import { ClusterDiscoveryService } from './discovery/discovery.service.js';

const CUSTOM_RESOURCES = [ClusterResourceAdapter, ContextSync, KstoneResourceAdapter, ResourceIntake, ResourceSync];

/** The ways in for declarations: `apply`, discovery, and the custom resources of the hub cluster, if there is one. */
@Module({
  imports: [SetsModule, UsersModule],
  controllers: [ApplyController, DiscoveryController],
  providers: [ApplyService, DryRunPreviewer, ClusterDiscoveryService],
})
export class IntakeModule {
  static forRoot(hubCluster: Kubeconfig | undefined): DynamicModule {
    const providers = hubCluster && [...CUSTOM_RESOURCES, { provide: HUB_CLUSTER, useValue: hubCluster }];
    return { module: IntakeModule, providers };
  }
}
