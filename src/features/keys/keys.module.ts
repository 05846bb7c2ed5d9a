import { Module } from '@nestjs/common';
import { HistoryStore } from '../inspections/index.js';
import { ChangeScanner } from './history/change-scanner.js';
import { ChangesService } from './history/changes.service.js';
import { PastKeys } from './history/past-keys.js';
import { KeysController } from './keys.controller.js';
import { KeysService } from './keys.service.js';
import { LiveKeys } from './live-keys.js';
import { RestoreKeysProcedure } from './restoring/restore-keys.js';

@Module({
  controllers: [KeysController],
  providers: [ChangeScanner, ChangesService, HistoryStore, KeysService, LiveKeys, PastKeys, RestoreKeysProcedure],
})
export class KeysModule {}
