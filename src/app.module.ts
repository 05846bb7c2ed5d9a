import { Module, type DynamicModule, type Type } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { ScheduleModule } from '@nestjs/schedule';
import type { Kubeconfig } from './clients/kube/kubeconfig.js';
import { ProviderRegistryModule } from './core/contract/provider-registry.js';
import { ReconcileModule } from './core/engine/reconcile.module.js';
import { OperationsModule } from './core/operations/operations.module.js';
import { AdminModule } from './features/fleet/admin/admin.module.js';
import { OverviewModule } from './features/fleet/overview.module.js';
import { InspectionsModule } from './features/inspections/inspections.module.js';
import { ApplyModule } from './features/intake/apply/apply.module.js';
import { SyncModule } from './features/intake/custom-resources/sync.module.js';
import { DiscoveryModule } from './features/intake/discovery/discovery.module.js';
import { KeysModule } from './features/keys/keys.module.js';
import { MetricsModule } from './features/monitoring/metrics/metrics.module.js';
import { NotificationsModule } from './features/monitoring/notifications/notifications.module.js';
import { AuthModule } from './platform/auth/auth.module.js';
import { ConfigModule } from './platform/config/config.module.js';
import type { Log } from './platform/config/log.js';
import type { Settings } from './platform/config/settings.js';
import type { Cipher } from './platform/database/cipher.js';
import { DatabaseModule } from './platform/database/database.module.js';
import { ProbesController } from './platform/http/probes.controller.js';
import { ProblemFilter } from './platform/http/problem.filter.js';
import { BuiltInProvidersModule } from './providers/built-in.module.js';

export interface AppOptions {
  settings: Settings;
  log: Log;
  cipher: Cipher;
  hubCluster: Kubeconfig | undefined;
  /** Provider modules beyond the built-in ones. */
  providerModules: Type[];
}

@Module({})
export class AppModule {
  static forRoot({ settings, log, cipher, hubCluster, providerModules }: AppOptions): DynamicModule {
    return {
      module: AppModule,
      imports: [
        ConfigModule.forRoot(settings, log),
        DatabaseModule.forRoot(cipher),
        ScheduleModule.forRoot(),
        ProviderRegistryModule,
        BuiltInProvidersModule,
        ...providerModules,
        AuthModule,
        AdminModule,
        ApplyModule,
        DiscoveryModule,
        InspectionsModule,
        KeysModule,
        MetricsModule,
        NotificationsModule,
        OperationsModule,
        OverviewModule,
        ReconcileModule,
        ...(hubCluster ? [SyncModule.following(hubCluster)] : []),
      ],
      controllers: [ProbesController],
      providers: [{ provide: APP_FILTER, useClass: ProblemFilter }],
    };
  }
}
