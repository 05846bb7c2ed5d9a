import { Module } from '@nestjs/common';
import { CheckInputReader } from './check-input-reader.js';
import { FindingWriter } from './finding-writer.js';
import { HistoryRecorder } from './history/history-recorder.js';
import { HistoryController } from './history/history.controller.js';
import { HistoryStore } from './history/history.store.js';
import { RetentionPruner } from './history/retention-pruner.js';
import { InspectionsController } from './inspections.controller.js';
import { Inspector } from './inspector.js';

@Module({
  controllers: [InspectionsController, HistoryController],
  providers: [CheckInputReader, FindingWriter, Inspector, HistoryRecorder, HistoryStore, RetentionPruner],
})
export class InspectionsModule {}
