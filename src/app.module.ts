import { Module, type DynamicModule } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import type { Kubeconfig } from './clients/kube/kubeconfig.js';
import type { ProviderDescriptor } from './core/contract/descriptor.js';
import { ProviderRegistry } from './core/contract/provider-registry.js';
import { CoreModule } from './core/core.module.js';
import { noticeRestoredDump } from './core/inventory/unconfirmed.store.js';
import { SEALED_COLUMNS } from './core/sealed-columns.store.js';
import { BackupsModule } from './features/backups/backups.module.js';
import { FleetModule } from './features/fleet/fleet.module.js';
import { InspectionsModule } from './features/inspections/inspections.module.js';
import { IntakeModule } from './features/intake/intake.module.js';
import { KeysModule } from './features/keys/keys.module.js';
import { MonitoringModule } from './features/monitoring/monitoring.module.js';
import { MovesModule } from './features/moves/moves.module.js';
import { SetsModule } from './features/sets/sets.module.js';
import { SEALED_USER_KEYS } from './features/users/user.store.js';
import { UsersModule } from './features/users/users.module.js';
import { AuthModule } from './platform/auth/auth.module.js';
import { ConfigModule } from './platform/config/config.module.js';
import type { Log } from './platform/config/log.js';
import type { Settings } from './platform/config/settings.js';
import type { Cipher } from './platform/database/cipher.js';
import { DatabaseModule } from './platform/database/database.module.js';
import type { DatabaseContents } from './platform/database/prepare.js';
import { ProbesController } from './platform/http/probes.controller.js';
import { ProblemFilter } from './platform/http/problem.filter.js';
import { RuntimeModule } from './platform/runtime/runtime.module.js';

const FEATURES = [
  BackupsModule,
  FleetModule,
  InspectionsModule,
  KeysModule,
  MonitoringModule,
  MovesModule,
  SetsModule,
  UsersModule,
];

export const DATABASE_CONTENTS: DatabaseContents = {
  sealedColumns: [...SEALED_COLUMNS, SEALED_USER_KEYS],
  noticeRestoredDump,
};

export interface AppOptions {
  settings: Settings;
  log: Log;
  cipher: Cipher;
  hubCluster: Kubeconfig | undefined;
  providers: ProviderDescriptor[];
}

@Module({})
class ProvidersModule {
  /** Loads and registers the providers, and makes their services. */
  static async load(descriptors: ProviderDescriptor[]): Promise<DynamicModule> {
    const loaded = await Promise.all(descriptors.map(async (formats) => ({ formats, ...(await formats.load()) })));
    const register = (registry: ProviderRegistry): void => {
      for (const { provider, formats } of loaded) registry.register(provider, formats);
    };
    const registration = { provide: 'registration', inject: [ProviderRegistry], useFactory: register };
    return { module: ProvidersModule, providers: [registration, ...loaded.flatMap(({ services = [] }) => services)] };
  }
}

@Module({})
export class AppModule {
  static forRoot({ settings, log, cipher, hubCluster, providers }: AppOptions): DynamicModule {
    return {
      module: AppModule,
      imports: [
        ConfigModule.forRoot(settings, log),
        DatabaseModule.forRoot(cipher, DATABASE_CONTENTS),
        RuntimeModule,
        AuthModule,
        CoreModule,
        ProvidersModule.load(providers),
        ...FEATURES,
        IntakeModule.forRoot(hubCluster),
      ],
      controllers: [ProbesController],
      providers: [{ provide: APP_FILTER, useClass: ProblemFilter }],
    };
  }
}
