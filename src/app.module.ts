import { Module, type DynamicModule, type Type } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { ScheduleModule } from '@nestjs/schedule';
import { AdminModule } from './admin/admin.module.js';
import { ApplyModule } from './apply/apply.module.js';
import { AuthModule } from './auth/auth.module.js';
import { ConfigModule } from './config/config.module.js';
import type { Log } from './config/log.js';
import type { Settings } from './config/settings.js';
import type { Cipher } from './database/cipher.js';
import { DatabaseModule } from './database/database.module.js';
import { DiscoveryModule } from './discovery/discovery.module.js';
import { ProbesController } from './http/probes.controller.js';
import { ProblemFilter } from './http/problem.filter.js';
import { InspectionsModule } from './inspections/inspections.module.js';
import { KeysModule } from './keys/keys.module.js';
import type { Kubeconfig } from './kube/kubeconfig.js';
import { MetricsModule } from './metrics/metrics.module.js';
import { NotificationsModule } from './notifications/notifications.module.js';
import { OperationsModule } from './operations/operations.module.js';
import { OverviewModule } from './overview/overview.module.js';
import { BuiltInProvidersModule } from './providers/built-in.module.js';
import { ProviderRegistryModule } from './providers/provider-registry.js';
import { ReconcileModule } from './reconcile/reconcile.module.js';
import { SyncModule } from './sync/sync.module.js';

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
