import { Module, type DynamicModule } from '@nestjs/common';
import { LOG, type Log } from './log.js';
import { SETTINGS, type Settings } from './settings.js';
import { Telemetry } from './telemetry.js';

@Module({})
export class ConfigModule {
  static forRoot(settings: Settings, log: Log): DynamicModule {
    const providers = [{ provide: SETTINGS, useValue: settings }, { provide: LOG, useValue: log }, Telemetry];
    return { module: ConfigModule, global: true, providers, exports: [SETTINGS, LOG, Telemetry] };
  }
}
