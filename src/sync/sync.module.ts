import { Module, type DynamicModule } from '@nestjs/common';
import { BackupsModule } from '../backups/backups.module.js';
import { ClustersModule } from '../clusters/clusters.module.js';
import { ContextsModule } from '../contexts/contexts.module.js';
import type { Kubeconfig } from '../kube/kubeconfig.js';
import { RestoresModule } from '../restores/restores.module.js';
import { SchedulesModule } from '../schedules/schedules.module.js';
import { SetsModule } from '../sets/sets.module.js';
import { ClusterResources } from './cluster-resources.js';
import { ContextSync } from './context-sync.js';
import { KstoneResources } from './kstone-resources.js';
import { ResourceIntake } from './resource-intake.js';
import { HUB_CLUSTER, ResourceSync } from './resource-sync.js';

@Module({})
export class SyncModule {
  static following(hubCluster: Kubeconfig): DynamicModule {
    return {
      module: SyncModule,
      imports: [ClustersModule, ContextsModule, SetsModule, BackupsModule, SchedulesModule, RestoresModule],
      providers: [
        ClusterResources,
        ContextSync,
        KstoneResources,
        ResourceIntake,
        ResourceSync,
        { provide: HUB_CLUSTER, useValue: hubCluster },
      ],
    };
  }
}
