import { Module, type DynamicModule } from '@nestjs/common';
import { AddressPolicy } from '../../lib/address-policy.js';
import { LOG, type Log } from './log.js';
import { SETTINGS, type Settings } from './settings.js';
import { Telemetry } from './telemetry.js';

@Module({})
export class ConfigModule {
  static forRoot(settings: Settings, log: Log): DynamicModule {
    const providers = [
      { provide: SETTINGS, useValue: settings },
      { provide: LOG, useValue: log },
      { provide: AddressPolicy, useValue: new AddressPolicy(settings.allowAddresses, settings.denyAddresses) },
      Telemetry,
    ];
    return { module: ConfigModule, global: true, providers, exports: [SETTINGS, LOG, AddressPolicy, Telemetry] };
  }
}
