import { Module, type DynamicModule } from '@nestjs/common';
import { ClustersModule } from '../clusters/clusters.module.js';
import type { Kubeconfig } from '../kube/kubeconfig.js';
import { ResourceIntake } from './resource-intake.js';
import { HUB_CLUSTER, ResourceSync } from './resource-sync.js';

@Module({})
export class SyncModule {
  static following(hubCluster: Kubeconfig): DynamicModule {
    return {
      module: SyncModule,
      imports: [ClustersModule],
      providers: [ResourceIntake, ResourceSync, { provide: HUB_CLUSTER, useValue: hubCluster }],
    };
  }
}
