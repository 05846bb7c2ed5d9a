import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { SetChecker } from './set-checker.js';
import { SetPlanner } from './set-planner.js';
import { SetReconciler } from './set-reconciler.js';
import { SetSurveyor } from './set-survey.js';
import { SetRecord } from './set.entity.js';
import { SetStore } from './set.store.js';
import { SetsController } from './sets.controller.js';
import { SetsService } from './sets.service.js';

@Module({
  imports: [TypeOrmModule.forFeature([SetRecord])],
  controllers: [SetsController],
  providers: [SetsService, SetStore, SetChecker, SetSurveyor, SetPlanner, SetReconciler],
  exports: [SetsService],
})
export class SetsModule {}
