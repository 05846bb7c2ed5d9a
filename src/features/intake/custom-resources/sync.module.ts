import { Module, type DynamicModule } from '@nestjs/common';
import type { Kubeconfig } from '../../../clients/kube/kubeconfig.js';
import { ClustersModule } from '../../../core/inventory/clusters/clusters.module.js';
import { ContextsModule } from '../../../core/inventory/contexts/contexts.module.js';
import { BackupsModule, RestoresModule, SchedulesModule } from '../../backups/index.js';
import { SetsModule } from '../../sets/index.js';
import { ClusterResourceAdapter } from './cluster-resource-adapter.js';
import { ContextSync } from './context-sync.js';
import { KstoneResourceAdapter } from './kstone-resource-adapter.js';
import { ResourceIntake } from './resource-intake.js';
import { HUB_CLUSTER, ResourceSync } from './resource-sync.js';

@Module({})
export class SyncModule {
  static following(hubCluster: Kubeconfig): DynamicModule {
    return {
      module: SyncModule,
      imports: [ClustersModule, ContextsModule, SetsModule, BackupsModule, SchedulesModule, RestoresModule],
      providers: [
        ClusterResourceAdapter,
        ContextSync,
        KstoneResourceAdapter,
        ResourceIntake,
        ResourceSync,
        { provide: HUB_CLUSTER, useValue: hubCluster },
      ],
    };
  }
}
