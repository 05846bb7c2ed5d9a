import { Module, type DynamicModule } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { LOG, type Log } from '../config/log.js';
import { SETTINGS, type Settings } from '../config/settings.js';
import { ChangeFeed } from './change-feed.js';
import { Cipher } from './cipher.js';
import { DatabaseProbe } from './database-probe.js';
import { GuardedClient } from './guarded-client.js';
import { Inventory } from './inventory.js';
import { connectionOptions, DatabaseContents } from './prepare.js';

const POOL_SIZE = 20;
const SHARED = [ChangeFeed, DatabaseProbe, Inventory];

@Module({})
export class DatabaseModule {
  /** Call `prepareDatabase` first, which returns `cipher`. */
  static forRoot(cipher: Cipher, contents: DatabaseContents): DynamicModule {
    return {
      module: DatabaseModule,
      global: true,
      imports: [
        TypeOrmModule.forRootAsync({
          inject: [SETTINGS, LOG],
          useFactory: (settings: Settings, log: Log) => ({
            ...connectionOptions(settings.databaseUrl),
            autoLoadEntities: true,
            poolSize: POOL_SIZE,
            extra: { Client: GuardedClient, onConnect: (client: GuardedClient) => client.setUp() },
            poolErrorHandler: (err: unknown) => log.debug({ err }, 'An idle connection to Postgres broke'),
          }),
        }),
      ],
      providers: [...SHARED, { provide: Cipher, useValue: cipher }, { provide: DatabaseContents, useValue: contents }],
      exports: [...SHARED, Cipher, DatabaseContents],
    };
  }
}
